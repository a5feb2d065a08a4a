function [U, S, V] = thinSvd(A)
% The economy-size SVD. The declaration keeps the singular values apart.
% inputs: n in 1:4; B(n+1,n) in [-1,1]; A = B + 12 * [diag(1:n); zeros(1,n)]
[U, S, V] = svd(A, 'econ');
end
