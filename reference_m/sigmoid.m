function g = sigmoid(z)
  % The logistic function of each element of z.
  % inputs: z(m,n)
  g = 1 ./ (1 + exp(-z));
end
