function [root, steps] = bisection(f, a, b, tol)
  % Halve [a, b] until it is shorter than tol. f must change sign between a and b.
  % inputs: c in [1,8]; f = @(x) x.^3 - c; a in [0,0.9]; b in [2.1,5]; tol in {1e-3,1e-8}
  if sign(f(a)) == sign(f(b))
    error('f must change sign between a and b');
  end
  steps = 0;
  while b - a > tol
    middle = (a + b) / 2;
    if sign(f(middle)) == sign(f(a))
      a = middle;
    else
      b = middle;
    end
    steps = steps + 1;
  end
  root = (a + b) / 2;
end
