function [J, grad] = wrong_sum_without_dimension(theta, X, y, lambda)
% dimension: with one example, sum runs along the row.
m = numel(y);
h = 1 ./ (1 + exp(-X * theta));
theta(1) = 0;
J = mean(-y .* log(h) - (1 - y) .* log(1 - h)) + lambda * sumsq(theta) / (2 * m);
grad = (sum((h - y) .* X)' + lambda * theta) / m;
end
