function [variables, printed, drawn, failure, calls] = octave_compat_run(seconds, varargin)
  % Run octave_compat_body, and return all that it did. The calls so far are wanted even after an error.
  octave_compat_log('start', seconds);
  rand('state', 0);
  randn('state', 0);
  warning('off', 'all');
  format();
  variables = struct();
  problem = [];
  failure = '';
  printed = evalc('try, variables = octave_compat_body(varargin{:}); catch problem; end');
  [drawn, calls] = octave_compat_log('finish');
  if ~isempty(problem)
    failure = struct('message', problem.message, 'identifier', problem.identifier, ...
                     'files', {{problem.stack.file}}, 'lines', [problem.stack.line]);
  end
end
