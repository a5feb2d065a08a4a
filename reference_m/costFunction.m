function [J, grad] = costFunction(theta, X, y)
  % The cost of logistic regression and its gradient, vectorised.
  % inputs: theta(n,1); X(m,n); y(m,1) in {0,1}
  m = length(y);
  h = sigmoid(X * theta);
  J = sum(-y .* log(h) - (1 - y) .* log(1 - h)) / m;
  grad = X' * (h - y) / m;
end
