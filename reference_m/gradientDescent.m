function [theta, J_history] = gradientDescent(fun, theta, alpha, num_iters)
  % Take num_iters steps down the gradient of [J, grad] = fun(theta), and record the cost after each.
  % inputs: theta(n,1) in [-1,1]; X(m,n) in [-2,2]; y(m,1) in {0,1}; fun = @(t) costFunction(t, X, y); alpha in [0,0.1]; num_iters in 1:20
  J_history = zeros(num_iters, 1);
  [J, grad] = fun(theta);
  for step = 1:num_iters
    theta = theta - alpha * grad;
    [J, grad] = fun(theta);
    J_history(step) = J;
  end
end
