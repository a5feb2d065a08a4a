function [q, r, m] = divideWhole(a, b)
% The quotient towards zero, its remainder, and the modulus.
% inputs: a in -30:30; b in {-7,-2,-1,1,2,3,5}
q = fix(a / b);
r = rem(a, b);
m = mod(a, b);
end
