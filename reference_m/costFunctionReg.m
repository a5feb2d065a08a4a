function [J, grad] = costFunctionReg(theta, X, y, lambda)
  % The regularised cost of logistic regression and its gradient. The intercept is not penalised.
  % inputs: theta(n,1); X(m,n); y(m,1) in {0,1}; lambda in [0,100]
  m = length(y);
  [J, grad] = costFunction(theta, X, y);
  penalised = theta;
  penalised(1) = 0;
  J = J + lambda / (2 * m) * sum(penalised .^ 2);
  grad = grad + lambda / m * penalised;
end
