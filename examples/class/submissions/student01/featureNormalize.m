function [X_norm, mu, sigma] = featureNormalize(X)
  mu = sum(X) / rows(X);
  sigma = sqrt(sumsq(X - mu) / (rows(X) - 1));
  X_norm = (X - mu) ./ sigma;
endfunction
