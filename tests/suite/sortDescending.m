function [s, order] = sortDescending(x)
% Sort from largest to smallest; equal values keep their order.
% inputs: x(n,1)
[s, order] = sort(x, 'descend');
end
