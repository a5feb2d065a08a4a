function [root, steps] = bisection(f, a, b, tol)
% A root of f between a and b, by halving.
% inputs: c in [1,9]; f = @(x) x.^2 - c; a in [0,0.9]; b in [3.1,5]; tol in [1e-8,1e-3]
if nargin < 4
    tol = 1e-6;
end
if f(a) * f(b) > 0
    error('f must change sign');
end
steps = 0;
while (b - a) / 2 > tol
    mid = (a + b) / 2;
    if f(mid) == 0
        break
    elseif sign(f(mid)) == sign(f(a))
        a = mid;
    else
        b = mid;
    end
    steps++;
end
root = (a + b) / 2;
