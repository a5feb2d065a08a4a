function g = euclid(a, b)
% The greatest common divisor, by Euclid's algorithm.
% inputs: a in -60:60; b in -60:60
while b ~= 0
    [a, b] = deal(b, mod(a, b));
end
g = abs(a);
end
