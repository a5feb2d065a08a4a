function octave_compat_batch(inbox, work)
  % Answer one request: call a function on every case. exchange.py describes the files.
  mlock();
  request = fopen([inbox '/request'], 'r');
  items = octave_compat_untable(fread(request, Inf, 'double'));
  fclose(request);
  [id, job] = items{1:2};
  cases = reshape(items(3:end), job.width, job.count);

  warning('off', 'Octave:shadowed-function');
  warning('off', 'backtrace');
  old_path = path();
  old_warnings = warning();
  folder = [inbox '/' job.folder];
  % A cd takes longer than most batches, so we stay in a folder whose files shadow nothing.
  stay = isfield(job, 'names') && are_new(job.names);
  if ~strcmp(pwd(), folder)
    cd(folder);
  end
  % From here until the next cd, the user's files may shadow any function.
  builtin('clear', '-f');
  builtin('clear', '-global');
  builtin('evalc', '[flags, errors, printed, results] = run_cases(job, cases, [work ''/progress'']);');
  if ~stay || ~builtin('strcmp', builtin('pwd'), folder)
    builtin('cd', work);
  end
  builtin('clear', '-f');
  if ~strcmp(path(), old_path)
    evalc('path(old_path);');
  end
  warning('on', 'all');
  warning(old_warnings);
  format();
  fclose('all');

  texts = cell(job.count, 1);
  for k = find(~cellfun('isempty', errors))'
    texts{k} = describe(errors{k}, folder);
  end
  reply = fopen([work '/reply'], 'r+');
  fwrite(reply, octave_compat_table([{id; flags}; texts; printed; results(:)], 0), 'double');
  fclose(reply);
end

function yes = are_new(names)
  % Whether Octave has no function of any of these names, other than the user's own.
  persistent known_new = {};
  yes = true;
  for k = 1:numel(names)
    if ~any(strcmp(names{k}, known_new))
      if exist(names{k}) || any(names{k} == '/')
        yes = false;
        return
      end
      known_new{end + 1} = names{k};
    end
  end
end

function [flags, errors, printed, results] = run_cases(job, cases, progress_file)
  global octave_compat_shake
  octave_compat_shake = job.shake;
  flags = builtin('zeros', job.count, 1);
  errors = printed = builtin('cell', job.count, 1);
  results = builtin('cell', job.outputs, job.count);
  progress = builtin('fopen', progress_file, 'a');
  target = [];
  outputs = job.outputs;
  capture = job.capture;
  builtin('lastwarn', '', '');
  for k = 1:job.count
    try
      builtin('fputs', progress, '.');
      builtin('fflush', progress);
    catch  % the function closed every file
      progress = builtin('fopen', progress_file, 'a');
    end
    try
      if k == 1 || ~builtin('is_function_handle', target)
        target = builtin('evalin', 'base', job.target);  % where none of our own names are in sight
      end
      if capture
        printed{k} = builtin('evalc', 'results(:, k) = call(target, cases(:, k), outputs);');
      elseif outputs
        [results{:, k}] = target(cases{:, k});
      else
        target(cases{:, k});
      end
    catch failure
      errors{k} = failure;
    end
    [~, warned] = builtin('lastwarn', '', '');
    switch warned
      case ''
      case {'Octave:singular-matrix', 'Octave:nearly-singular-matrix'}
        flags(k) = 1;
      case 'octave_compat:saturated'
        flags(k) = 2;
    end
  end
end

function results = call(target, inputs, outputs)
  results = builtin('cell', outputs, 1);
  if outputs
    [results{:}] = target(inputs{:});
  else
    target(inputs{:});
  end
end

function text = describe(failure, folder)
  % The message, identifier, file and line, each ended by a zero byte.
  file = '';
  line = 0;
  for frame = failure.stack(:)'
    if strncmp(frame.file, folder, numel(folder)) && ~strncmp(failure.identifier, ['octave_compat:' frame.name], 99)
      file = frame.file(numel(folder) + 2:end);
      line = max(frame.line, 0);
      break
    end
  end
  text = [strrep(failure.message, [folder '/'], '')(:)', 0, failure.identifier, 0, file, 0, sprintf('%d', line)];
end
