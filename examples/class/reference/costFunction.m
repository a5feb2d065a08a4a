function [J, grad] = costFunction(theta, X, y)
  % COSTFUNCTION  The mean cross-entropy of the labels y under the model theta, and its gradient.
  h = sigmoid(X * theta);
  J = -mean(y .* log(h) + (1 - y) .* log(1 - h));
  grad = X' * (h - y) / numel(y);
end
