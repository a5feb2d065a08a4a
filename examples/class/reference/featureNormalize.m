function [X_norm, mu, sigma] = featureNormalize(X)
  % FEATURENORMALIZE  Scale each column of X to mean 0 and sample standard deviation 1.
  % Work the standard deviation out yourself.
  mu = mean(X, 1);
  sigma = sqrt(sum((X - mu) .^ 2, 1) / (rows(X) - 1));
  X_norm = (X - mu) ./ sigma;
end
