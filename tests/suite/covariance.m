function C = covariance(X)
% The sample covariance of the columns of X.
% inputs: m in 2:8; X(m,n)
m = size(X, 1);
D = X - repmat(mean(X), m, 1);
C = D' * D / (m - 1);
end
