function theta = ridgeFit(X, y, lambda)
% Ridge regression by the normal equations; the intercept is not penalised.
% inputs: n in 1:5; A(m,n); X = [ones(m,1) A]; y(m,1); lambda in [0.1,10]
L = eye(size(X, 2));
L(1, 1) = 0;
theta = inv(X' * X + lambda * L) * X' * y;
end
