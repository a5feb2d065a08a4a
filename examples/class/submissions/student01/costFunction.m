function [J, grad] = costFunction(theta, X, y)
  # One example at a time. The gradient comes out as a row.
  J = 0;
  grad = zeros(1, numel(theta));
  for i = 1:numel(y)
    h = sigmoid(X(i, :) * theta);
    J -= y(i) * log(h) + (1 - y(i)) * log(1 - h);
    grad += (h - y(i)) * X(i, :);
  endfor
  J /= numel(y)
  grad /= numel(y);
endfunction
