function slope = sigmoidGradient(z)
  % The derivative of the logistic function at each element of z.
  % inputs: z(m,n)
  g = sigmoid(z);
  slope = g .* (1 - g);
end
