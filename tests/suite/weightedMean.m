function mu = weightedMean(x, w)
% The mean of x with whole-number weights; NaN when there is no weight at all.
% inputs: x(n,1); w(n,1) in 0:3
if sum(w) == 0
    mu = NaN;
else
    mu = sum(w .* x) / sum(w);
end
end
