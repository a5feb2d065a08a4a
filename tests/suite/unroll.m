function v = unroll(A, B)
% Stack two matrices into one column of parameters.
% inputs: m in 1:4; n in 1:4; k in 1:4; A(m,n); B(k,m+1)
v = [A(:); B(:)];
end
