function [V, d] = sortedEig(A)
% Eigenvectors and eigenvalues of a symmetric matrix, largest first.
% The declaration keeps the eigenvalues apart, so only signs are free.
% inputs: n in 1:5; B(n,n) in [-1,1]; A = B + B' + diag(25 * (1:n))
[V, D] = eig(A);
[d, order] = sort(diag(D), 'descend');
V = V(:, order);
end
