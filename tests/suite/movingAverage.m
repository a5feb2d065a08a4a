function y = movingAverage(x, k)
% The mean of each run of k neighbours; empty when x is shorter than k.
% inputs: x(n,1); k in 1:4
y = zeros(max(length(x) - k + 1, 0), 1);
for i = 1:length(y)
    y(i) = mean(x(i:i+k-1));
end
end
