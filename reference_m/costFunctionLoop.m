function [J, grad] = costFunctionLoop(theta, X, y)
  % The cost of logistic regression and its gradient, one row at a time.
  % inputs: theta(n,1); X(m,n); y(m,1) in {0,1}
  m = length(y);
  J = 0;
  grad = zeros(size(theta));
  for i = 1:m
    h = sigmoid(X(i, :) * theta);
    J = J - y(i) * log(h) - (1 - y(i)) * log(1 - h);
    grad = grad + (h - y(i)) * X(i, :)';
  end
  J = J / m;
  grad = grad / m;
end
