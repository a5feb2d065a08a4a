function [drawn, calls] = octave_compat_log(action, name, given, parameters)
  % Keep what one run draws, and some of the calls of the user's functions. The lock outlasts `clear all`.
  persistent kept_drawn kept_calls counts sizes deadline
  switch action
    case 'start'
      mlock();
      kept_drawn = kept_calls = {};
      counts = sizes = struct();
      deadline = time() + name;
    case 'draw'
      kept_drawn{end + 1} = [{name}, given];
    case 'call'
      if time() > deadline
        error('octave_compat:late', 'did not finish in time');
      end
      if ~isfield(counts, name)
        counts.(name) = sizes.(name) = 0;
      end
      count = counts.(name) += 1;
      if (count < 4 || ~bitand(count, count - 1)) && sizes.(name) < 8e6  % calls 1, 2, 3, 4, 8, 16, ...
        values = {};
        for k = 1:min(given, numel(parameters))
          value = evalin('caller', [parameters{k} ';']);
          values = [values, merge(strcmp(parameters{k}, 'varargin'), value, {value})];
        end
        sizes.(name) += sizeof(values);
        kept_calls{end + 1} = [{name}, values];
      end
    case 'finish'
      drawn = kept_drawn;
      calls = kept_calls;
      munlock();
  end
end
