function total = penalty(theta)
% For one element, theta(2:end) is 1x0, and so the product is empty.
% inputs: theta(n,1)
total = theta(2:end)' * theta(2:end);
