function theta = right_backslash(X, y, lambda)
% Backslash in place of the inverse.
theta = (X' * X + lambda * diag([0, ones(1, columns(X) - 1)])) \ (X' * y);
end
