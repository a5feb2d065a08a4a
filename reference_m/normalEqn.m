function theta = normalEqn(X, y, lambda)
  % Linear regression by the normal equations. The intercept is not penalised.
  % inputs: n in 1:4; m in 6:12; A(m,n); X = [ones(m,1) A]; y(m,1); lambda in [0,100]
  if nargin < 3
    lambda = 0;
  end
  L = eye(size(X, 2));
  L(1, 1) = 0;
  theta = pinv(X' * X + lambda * L) * X' * y;
end
