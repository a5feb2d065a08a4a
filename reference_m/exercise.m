function [theta, cost, descent_theta, J_history] = exercise(filename, num_iters)
  % Predict admission from two exam scores: by gradient descent, then by fminunc.
  %
  % Each line of the file holds the two scores and a 0 or 1. The default is admissions.txt, in the
  % current folder. The default 50000 steps of descent take minutes, and still do not converge.
  %
  % inputs: filename in {'admissions.txt'}; num_iters in 1:20
  if nargin < 1
    filename = 'admissions.txt';
  end
  if nargin < 2
    num_iters = 50000;
  end

  data = load(filename);
  y = data(:, end);
  X = [ones(length(y), 1), data(:, 1:end-1)];
  initial_theta = zeros(size(X, 2), 1);
  applicant = [1, 45, 85];

  alpha = 0.001;
  descent_theta = initial_theta;
  J_history = zeros(num_iters, 1);
  [J, grad] = costFunction(descent_theta, X, y);
  for step = 1:num_iters
    descent_theta = descent_theta - alpha * grad;
    [J, grad] = costFunction(descent_theta, X, y);
    J_history(step) = J;
  end
  fprintf('Gradient descent: cost %f, P(45, 85) = %f\n', J, sigmoid(applicant * descent_theta));

  try
    plot(1:num_iters, J_history);
    xlabel('Step');
    ylabel('Cost');
  catch
    % Without a graphics toolkit or a display there is no plot, and the rest still runs.
  end

  options = optimset('GradObj', 'on', 'MaxIter', 400);
  [theta, cost] = fminunc(@(t) costFunction(t, X, y), initial_theta, options);
  fprintf('fminunc: cost %f, P(45, 85) = %f\n', cost, sigmoid(applicant * theta));
end

function g = sigmoid(z)
  % inputs: z(m,n)
  g = 1 ./ (1 + exp(-z));
end

function [J, grad] = costFunction(theta, X, y)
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
