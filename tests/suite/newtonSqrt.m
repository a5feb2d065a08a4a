function x = newtonSqrt(a)
% The square root by Newton's method, to about eight digits.
% inputs: a in [0.01,1000]
x = max(a, 1);
while abs(x^2 - a) > 1e-8 * a
    x = (x + a / x) / 2;
end
end
