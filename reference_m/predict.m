function p = predict(theta, X)
  % 1 for each row of X whose probability is 0.5 or more, else 0.
  % inputs: theta(n,1); X(m,n)
  p = double(sigmoid(X * theta) >= 0.5);
end
