function [x, history, k] = newton(f, df, x, limit)
% inputs: c in [1,9]; f = @(x) x^3 - c; df = @(x) 3*x^2; x in [1,4]; limit in 1:20
history = [];
for k = 1:limit
    step = f(x) / df(x);
    x -= step;
    history(end+1) = x;
    if abs(step) < 1e-6, return, end
end
