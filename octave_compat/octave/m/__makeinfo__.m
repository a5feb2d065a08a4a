function [text, status] = __makeinfo__(text, varargin)
  % Octave starts a program to format some error messages, which a sandbox forbids. Plain text will do.
  text = regexprep(text, '@(deftypefnx?|end deftypefn)|@\w+(?=\{)|[{}]', '');
  status = 0;
end
