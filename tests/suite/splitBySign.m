function parts = splitBySign(x)
% A cell that holds the negative elements, then all the others.
% inputs: n in 2:8; x(n,1)
parts = {x(x < 0), x(x >= 0)};
end
