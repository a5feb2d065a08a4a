function p = classify(theta, X)
% 1 for each row whose logistic probability is at least a half.
% inputs: theta(n,1); X(m,n)
p = double(1 ./ (1 + exp(-X * theta)) >= 0.5);
end
