function area = trapezoid(x, y)
% The trapezium rule on unevenly spaced points; 0 for a single point.
% inputs: gaps(n,1) in [0.1,2]; x = cumsum(gaps); y(n,1)
area = 0;
for k = 2:length(x)
    area = area + (x(k) - x(k-1)) * (y(k) + y(k-1)) / 2;
end
end
