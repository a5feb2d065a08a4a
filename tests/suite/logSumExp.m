function s = logSumExp(x)
% log(sum(exp(x))), shifted so that it never overflows.
% inputs: x(n,1) in [-1000,1000]
top = max(x);
s = top + log(sum(exp(x - top)));
end
