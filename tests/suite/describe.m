function s = describe(x)
% A struct with the count, mean, standard deviation and extremes of x.
% inputs: n in 2:8; x(n,1)
s.count = numel(x);
s.mean = mean(x);
s.std = std(x);
s.limits = [min(x), max(x)];
end
