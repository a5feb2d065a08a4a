function [X_norm, mu, sigma] = featureNormalize(X)
  % Shift and scale each column of X to mean 0 and standard deviation 1. A constant column is only shifted.
  % inputs: m in 2:8; X(m,n)
  mu = mean(X);
  sigma = std(X);
  sigma(max(X) == min(X)) = 1;
  X_norm = (X - mu) ./ sigma;
end
