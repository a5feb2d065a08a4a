function [mu, count] = meanOfKnown(x)
% The mean and count of the values that are not NaN; NaN if all are missing.
% inputs: v(n,1); known(n,1) in {0,1}; x = v + 0 ./ known
present = ~isnan(x);
count = sum(present);
mu = sum(x(present)) / count;
end
