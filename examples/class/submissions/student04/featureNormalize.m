function [X_norm, mu, sigma] = featureNormalize(X)
  mu = mean(X);
  sigma = sqrt(mean((X - mu) .^ 2));
  X_norm = (X - mu) ./ sigma;
end
