function [Z, mu, sigma] = standardize(X)
% Give each column a mean of 0 and a standard deviation of 1.
% inputs: m in 2:8; X(m,n)
mu = mean(X);
sigma = std(X);
Z = (X - mu) ./ sigma;
end
