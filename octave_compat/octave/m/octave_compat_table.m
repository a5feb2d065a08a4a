function data = octave_compat_table(values, depth)
  % Write a cell array of values as one column of doubles. wire.py describes the format.
  values = values(:);
  is_text = cellfun('isclass', values, 'char');
  is_logical = cellfun('islogical', values);
  heights = cellfun('size', values, 1);
  widths = cellfun('size', values, 2);
  plain = (cellfun('isclass', values, 'double') & cellfun('isreal', values)) | is_logical;
  plain = (plain | (is_text & (heights == 1 | heights .* widths == 0))) & cellfun('ndims', values) == 2;
  kinds = is_logical + 2 * is_text;
  for k = find(~plain)'
    values{k} = pack(values{k}, depth + 1);
    kinds(k) = 3;
    heights(k) = 1;
    widths(k) = numel(values{k});
  end
  values = values(heights .* widths > 0 | ~plain);
  convert = ~cellfun('isclass', values, 'double');
  values(convert) = cellfun(@double, values(convert), 'UniformOutput', false);
  wide = cellfun('size', values, 2) > 1;
  values(wide) = cellfun(@vec, values(wide), 'UniformOutput', false);
  sparse_ones = cellfun(@issparse, values);
  values(sparse_ones) = cellfun(@full, values(sparse_ones), 'UniformOutput', false);
  data = [numel(kinds); kinds; heights; widths; vertcat(values{:})];
end

function row = pack(value, depth)
  classes = {'double', 'single', 'logical', 'int8', 'int16', 'int32', 'int64', 'uint8', 'uint16', ...
             'uint32', 'uint64', 'char', 'cell', 'struct', 'function_handle'};
  code = find(strcmp(class(value), classes)) - 1;
  if isempty(code) || depth > 30
    row = [15; 0; 2; 1; 1; octave_compat_table({class(value)}, 0)];
    return
  end
  shape = size(value);
  if iscell(value)
    contents = octave_compat_table(value, depth);
  elseif isstruct(value) && isempty(fieldnames(value)) && ~isscalar(value)
    row = pack(repmat({struct()}, shape), depth);
    return
  elseif isstruct(value)
    contents = octave_compat_table([fieldnames(value); vec(struct2cell(value))], depth);
  elseif is_function_handle(value)
    contents = octave_compat_table(handle_parts(value), depth);
  elseif any(code == [6 10])
    contents = double(vec(typecast(value(:), 'uint32')));
  elseif iscomplex(value)
    contents = full(double([real(value(:)); imag(value(:))]));
  else
    contents = full(double(value(:)));
  end
  row = [code; iscomplex(value); numel(shape); shape(:); contents];
end

function parts = handle_parts(handle)
  source = func2str(handle);
  captured = struct();
  details = functions(handle);
  if source(1) ~= '@'
    source = ['@' source];
  elseif isfield(details, 'workspace') && ~isempty(details.workspace)
    captured = details.workspace{1};
  end
  parts = {source, captured};
end
