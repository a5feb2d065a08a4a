function se = standardError(x)
% The standard error of the mean; 0 for a single value.
% inputs: x(n,1)
se = std(x) / sqrt(length(x));
end
