function [Q, R] = gramSchmidt(A)
% Classical Gram-Schmidt: A = Q R, with a positive diagonal in R.
% inputs: n in 1:4; k in 1:4; B(n+k-1,n) in [-1,1]; A = B + 5 * eye(size(B))
[m, n] = size(A);
Q = zeros(m, n);
R = zeros(n, n);
for j = 1:n
    v = A(:, j);
    for i = 1:j-1
        R(i, j) = Q(:, i)' * A(:, j);
        v = v - R(i, j) * Q(:, i);
    end
    R(j, j) = norm(v);
    Q(:, j) = v / R(j, j);
end
end
