function d = medianDeviation(x)
% The median absolute deviation from the median.
% inputs: x(n,1)
d = median(abs(x - median(x)));
end
