function area = simpson(f, a, b, n)
% inputs: f = @(x) exp(-x.^2); a in [-2,0]; b in [0.5,2]; k in 1:6; n = 2*k
h = (b - a) / n;
x = a + (0:n) * h;
y = f(x);
area = h / 3 * (y(1) + 4 * sum(y(2:2:end-1)) + 2 * sum(y(3:2:end-2)) + y(end));
