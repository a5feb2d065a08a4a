function [Z, mu, sigma] = wrong_population(X)
% std: the second argument of std is a weighting, not a dimension.
mu = mean(X, 1);
sigma = std(X, 1);
Z = (X - mu) ./ sigma;
end
