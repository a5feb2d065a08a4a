function p = wrong_strict(theta, X)
% tie: a probability of exactly a half gives 0.
p = 1 ./ (1 + exp(-X * theta)) > 0.5;
end
