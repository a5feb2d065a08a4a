function [cost, slope] = viaEval(x, scale)
% inputs: x(n,1); scale
f = @(v, s) costOf(v, s);
text = ['feval(f, x' ', scale)'];
[cost, slope] = eval(text);
slope = slope' * x;
function [cost, slope] = costOf(v, s)
cost = s * sum(v .^ 2);
slope = 2 * s * v;
