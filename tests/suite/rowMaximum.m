function [top, where] = rowMaximum(A)
% The largest element of each row, and the first column that holds it.
% inputs: A(m,n)
[top, where] = max(A, [], 2);
end
