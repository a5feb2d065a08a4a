function area = simpson(f, a, b, n)
  % Simpson's rule on n intervals, where n is even.
  % inputs: w in [0,3]; f = @(x) exp(-x.^2) .* cos(w*x); a in [-2,0]; b in [0,2]; k in 1:10; n = 2*k
  h = (b - a) / n;
  y = f(a + h * (0:n));
  area = h / 3 * (y(1) + 4 * sum(y(2:2:n)) + 2 * sum(y(3:2:n-1)) + y(end));
end
