function octave_compat_paired(name, values)
  % Nothing is drawn during a check. This refuses what a real plot would, so that worked-out inputs suit one.
  if numel(values) > 1 && all(cellfun(@(v) isnumeric(v) || islogical(v), values(1:2)))
    [x, y] = values{1:2};
    lengths = {size(x)(size(x) ~= 1), size(y)(size(y) ~= 1)};
    if ~isscalar(x) && ~isscalar(y) && ~any(any(lengths{1}' == lengths{2}))
      error('%s: vector lengths must match', name);
    end
  end
end
