function theta = wrong_three_columns(X, y, lambda)
% other: three columns are hard-coded.
theta = (X' * X + lambda * diag([0, 1, 1])) \ (X' * y);
end
