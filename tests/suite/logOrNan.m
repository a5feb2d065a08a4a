function y = logOrNan(x)
% The logarithm of positive elements; NaN marks the others.
% inputs: x(m,n)
y = NaN(size(x));
y(x > 0) = log(x(x > 0));
end
