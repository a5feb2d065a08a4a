function [Z, mu, sigma] = right_bsxfun(X)
% The variance by its formula.
mu = sum(X, 1) / size(X, 1);
D = bsxfun(@minus, X, mu);
sigma = sqrt(sum(D .^ 2, 1) / (size(X, 1) - 1));
Z = bsxfun(@rdivide, D, sigma);
end
