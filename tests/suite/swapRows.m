function A = swapRows(A, i, j)
% Exchange rows i and j.
% inputs: m in 1:6; A(m,n); i in 1:m; j in 1:m
saved = A(i, :);
A(i, :) = A(j, :);
A(j, :) = saved;
end
