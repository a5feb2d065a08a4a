function [J, grad] = wrong_penalised_intercept(theta, X, y, lambda)
% intercept: the cost penalises the first element, though the gradient does not.
m = numel(y);
h = 1 ./ (1 + exp(-X * theta));
J = mean(-y .* log(h) - (1 - y) .* log(1 - h)) + lambda * sumsq(theta) / (2 * m);
grad = (X' * (h - y) + lambda * [0; theta(2:end)]) / m;
end
