function [J, grad] = right_removed_operators(theta, X, y, lambda)
% Written with the dotted plus and minus of old versions of Octave.
m = numel(y);
h = 1 ./ (1 .+ exp(-X * theta));
theta(1) = 0;
J = (sum(-y .* log(h) .- (1 .- y) .* log(1 .- h)) + lambda / 2 * sumsq(theta)) / m;
grad = (X' * (h .- y) + lambda * theta) / m;
end
