function g = sigmoid(z)
  % SIGMOID  The logistic function of each element of z.
  g = 1 ./ (1 + exp(-z));
end
