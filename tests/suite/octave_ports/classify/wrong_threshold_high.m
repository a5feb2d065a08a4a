function p = wrong_threshold_high(theta, X)
% other: the threshold is 0.501.
p = 1 ./ (1 + exp(-X * theta)) >= 0.501;
end
