function y = hornerEval(p, x)
% Evaluate a polynomial, highest power first, at each x.
% inputs: p(1,n); x(m,1) in [-3,3]
y = zeros(size(x));
for k = 1:length(p)
    y = y .* x + p(k);
end
end
