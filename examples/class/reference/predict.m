function p = predict(theta, X)
  % PREDICT  1 for each row of X whose probability is at least a half, and 0 for the others.
  p = double(sigmoid(X * theta) >= 0.5);
end
