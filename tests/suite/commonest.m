function [value, count] = commonest(x)
% The most frequent value and its count; the smallest such value on a tie.
% inputs: x(n,1) in 1:4
value = mode(x);
count = sum(x == value);
end
