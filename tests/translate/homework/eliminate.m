function x = eliminate(A, b)
% Solve A x = b by Gaussian elimination with partial pivoting.
% inputs: B(n,n) in [-1,1]; A = flipud(B + (n + 1) * eye(n)); b(n,1)
n = length(b);
for k = 1:n-1
    [~, p] = max(abs(A(k:n, k)));
    p = p + k - 1;
    A([k p], :) = A([p k], :);
    b([k p]) = b([p k]);
    for i = k+1:n
        factor = A(i, k) / A(k, k);
        A(i, k:n) = A(i, k:n) - factor * A(k, k:n);
        b(i) = b(i) - factor * b(k);
    end
end
x = zeros(n, 1);
for i = n:-1:1
    x(i) = (b(i) - A(i, i+1:n) * x(i+1:n)) / A(i, i);
end
