function r = octave_compat_shaken(kind, operation, varargin)
  % Apply an operation, and move each inexact result by a few units in the last place.
  % verification/shake.py rewrites a function to call this, and says why.
  global octave_compat_shake
  r = operation(varargin{:});
  if ~isa(r, 'double') || issparse(r)
    return
  end
  a = varargin{1};
  b = varargin{end};
  switch kind
    case {'+', '-'}
      if kind == '-'
        b = -b;
      end
      carried = r - a;
      inexact = (a - (r - carried)) + (b - carried) ~= 0;  % Knuth's error-free sum
      if ~any(inexact(:))
        return
      end
      lost = r == a | r == b;
      saturated = any(lost(:) & inexact(:) & isfinite(r(:)));
      units = 8;
    case 'f'  % such as exp, which is exact only at 0
      inexact = a ~= 0;
      saturated = any(abs(a(:)) > 4 & isfinite(a(:)) & (abs(r(:)) == 1 | r(:) == 0 | isinf(r(:))));
      units = 1;
    otherwise
      inexact = is_long(r);
      saturated = kind == '*' && ~all(isfinite(r(:)) & r(:) ~= 0) && out_of_range(r, a, b);
      saturated = saturated || (kind == 's' && ~all(isfinite(r(:))));  % a 1 by 1 solve does not warn
      units = 1;
  end
  if saturated
    lastwarn('saturated', 'octave_compat:saturated');
  end
  inexact = inexact & isfinite(r);
  if any(inexact(:))
    % The move depends on the value alone, so that equal values stay equal.
    seed = abs(octave_compat_shake);
    [fraction, ~] = log2(abs(real(r(inexact))) + abs(imag(r(inexact))));
    u = mod(mod(fraction * 2^53, 8191) * sqrt(seed + 1.3) + seed * 0.382, 1) - 0.5;
    r = full(r);
    r(inexact) = r(inexact) .* (1 + sign(octave_compat_shake) * units * eps * ((u >= 0) * 2 - 1 + 4 * u));
  end
end

function yes = is_long(x)
  % Whether a number has too many digits to be the exact result of arithmetic on simple ones.
  x = abs(real(x)) + abs(imag(x));
  [fraction, ~] = log2(double(x));
  fraction = fraction * 2^32;
  yes = fraction ~= fix(fraction) & (x ~= fix(x) | x > 2^53);
end

function yes = out_of_range(r, a, b)
  % Whether an infinity or a zero comes from overflow or underflow, and not from a pole or a zero.
  sizes = abs(double([a(:); b(:)]));
  yes = all(isfinite(sizes) & sizes > 0) && (~all(isfinite(r(:))) || any(sizes < 1e-20) || any(sizes > 1e2));
end
