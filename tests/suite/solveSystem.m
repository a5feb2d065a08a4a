function x = solveSystem(A, b)
% Solve A x = b for a diagonally dominant A.
% inputs: B(n,n) in [-1,1]; A = B + (n + 1) * eye(n); b(n,1)
x = A \ b;
end
