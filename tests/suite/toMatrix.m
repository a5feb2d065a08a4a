function A = toMatrix(x, r, c)
% Fill an r by c matrix from a vector.
% inputs: r in 1:4; c in 1:4; x(r*c,1)
A = reshape(x, r, c);
end
