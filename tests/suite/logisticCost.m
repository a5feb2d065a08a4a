function [J, grad] = logisticCost(theta, X, y, lambda)
% The regularised logistic cost and its gradient; the intercept is not penalised.
% inputs: n in 1:5; A(m,n); X = [ones(m,1) A]; theta(n+1,1); y(m,1) in {0,1}; lambda in [0,10]
m = length(y);
h = 1 ./ (1 + exp(-X * theta));
t = [0; theta(2:end)];
J = (-y' * log(h) - (1 - y)' * log(1 - h)) / m + lambda / (2 * m) * (t' * t);
grad = X' * (h - y) / m + lambda / m * t;
end
