function d = determinant(A)
% The determinant, by expansion along the first row.
% inputs: n in 1:4; A(n,n)
n = size(A, 1);
if n == 1
    d = A;
    return
end
d = 0;
for j = 1:n
    d = d + (-1)^(j + 1) * A(1, j) * determinant(A(2:n, [1:j-1, j+1:n]));
end
end
