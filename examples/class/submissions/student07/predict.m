function p = predict(theta, X)
  i = 1;
  while i <= size(X, 1)
    p(i, 1) = sigmoid(X(i, :) * theta) >= 0.5;
  end
end
