function [J, grad] = right_row_gradient(theta, X, y, lambda)
% Sums in place of products, and a row as the gradient.
m = numel(y);
h = 1 ./ (1 + exp(-X * theta));
theta(1) = 0;
J = mean(-y .* log(h) - (1 - y) .* log(1 - h));
J += lambda * sumsq(theta) / (2 * m);
grad = (sum((h - y) .* X, 1) + lambda * theta') / m;
end
