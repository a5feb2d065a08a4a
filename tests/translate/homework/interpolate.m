function value = interpolate(x, y, t)
% Newton's divided differences.
% inputs: gaps(1,n) in [0.5,2]; x = cumsum(gaps); y(1,n); t in [0,4]
n = numel(x);
for j = 2:n
    y(j:n) = (y(j:n) - y(j-1:n-1)) ./ (x(j:n) - x(1:n-j+1));
end
value = y(n);
for j = n-1:-1:1
    value = value * (t - x(j)) + y(j);
end
