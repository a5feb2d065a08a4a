function [x1, x2] = quadraticRoots(a, b, c)
% The roots of a x^2 + b x + c, complex where need be.
% inputs: a in [0.5,5]; b; c
d = sqrt(b^2 - 4 * a * c);
x1 = (-b + d) / (2 * a);
x2 = (-b - d) / (2 * a);
end
