function [L, root] = cholesky(A, lambda)
% inputs: B(n,n); A = B' * B + eye(n); lambda
n = rows(A);
L = zeros(n);
for j = 1:n
    L(j, j) = sqrt(A(j, j) - sumsq(L(j, 1:j-1)));
    for i = j+1:n
        L(i, j) = (A(i, j) - L(i, 1:j-1) * L(j, 1:j-1)') / L(j, j);
    end
end
root = lambda ^ (1/3) + log(lambda);
