function seconds = octave_compat_timed(target, count, varargin)
  % The processor time of one call, which other programs do not change.
  began = cputime();
  [results{1:count}] = feval(target, varargin{:});
  seconds = cputime() - began;
end
