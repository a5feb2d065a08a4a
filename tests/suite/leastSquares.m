function theta = leastSquares(X, y)
% The least-squares solution of smallest norm, for X of any shape and rank.
% inputs: X(m,n); y(m,1)
theta = pinv(X) * y;
end
