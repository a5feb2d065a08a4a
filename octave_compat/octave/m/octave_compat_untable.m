function values = octave_compat_untable(data)
  % Read a column of doubles as a column cell array of values. wire.py describes the format.
  count = data(1);
  if count == 0
    values = cell(0, 1);
    return
  end
  head = reshape(data(2:1 + 3 * count), count, 3);
  kinds = head(:, 1);
  values = mat2cell(data(2 + 3 * count:end)(:), head(:, 2) .* head(:, 3), 1);
  wide = head(:, 3) ~= 1 & kinds < 3;
  values(wide) = cellfun(@reshape, values(wide), num2cell(head(:, 2)(wide)), num2cell(head(:, 3)(wide)), ...
                         'UniformOutput', false);
  values(kinds == 1) = cellfun(@logical, values(kinds == 1), 'UniformOutput', false);
  values(kinds == 2) = cellfun(@char, values(kinds == 2), 'UniformOutput', false);
  values(kinds == 3) = cellfun(@unpack, values(kinds == 3), 'UniformOutput', false);
end

function value = unpack(row)
  classes = {'double', 'single', 'logical', 'int8', 'int16', 'int32', 'int64', 'uint8', 'uint16', ...
             'uint32', 'uint64', 'char', 'cell', 'struct', 'handle', 'opaque'};
  name = classes{row(1) + 1};
  shape = [row(4:3 + row(3))', 1, 1];
  contents = row(4 + row(3):end);
  switch name
    case 'cell'
      value = reshape(octave_compat_untable(contents), shape);
      if numel(value) > 1 && is_struct_array(value)
        value = reshape([value{:}], shape);
      end
    case 'struct'
      items = octave_compat_untable(contents);
      value = struct();
      for k = 1:numel(items) / 2
        value.(items{k}) = items{k + end / 2};
      end
    case 'handle'
      value = make_handle(octave_compat_untable(contents));
    case 'opaque'
      value = [];
    case {'int64', 'uint64'}
      value = reshape(typecast(uint32(contents), name), shape);
    otherwise
      if row(2)
        contents = complex(contents(1:end / 2), contents(end / 2 + 1:end));
      end
      value = reshape(feval(name, contents), shape);
  end
end

function yes = is_struct_array(items)
  % Python holds a struct array as an array of records, all with the same fields.
  yes = all(cellfun('isclass', items(:), 'struct') & cellfun('numel', items(:)) == 1) ...
        && isequal(cellfun(@fieldnames, items, 'UniformOutput', false){:});
end

function handle__ = make_handle(parts__)
  for [value__, name__] = parts__{2}
    eval([name__ ' = value__;']);
  end
  handle__ = eval(parts__{1});
end
