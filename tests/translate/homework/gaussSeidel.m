function [x, sweeps] = gaussSeidel(A, b, x)
% inputs: B(n,n) in [-1,1]; A = B + (n + 2) * eye(n); b(n,1); x(n,1)
sweeps = 0;
do
    before = x;
    for i = 1:numel(b)
        total = 0;
        for j = [1:i-1, i+1:numel(b)]
            total += A(i, j) * x(j);
        endfor
        x(i) = (b(i) - total) / A(i, i);
    endfor
    sweeps += 1;
until norm(x - before, inf) < 1e-7
