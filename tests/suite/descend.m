function [theta, history] = descend(X, y, theta, alpha, steps)
% Gradient descent on least squares, with the cost after each step.
% inputs: n in 1:4; X(m,n) in [-2,2]; y(m,1); theta(n,1); alpha in [0.001,0.1]; steps in 1:20
m = length(y);
history = zeros(steps, 1);
for k = 1:steps
    theta = theta - alpha / m * X' * (X * theta - y);
    history(k) = sum((X * theta - y) .^ 2) / (2 * m);
end
end
