function [f, product] = fibonacci(n)
% Both outgrow 64-bit integers.
% inputs: n in 1:120
f = 0; g = 1; product = 1;
for k = 1:n
    [f, g] = deal(g, f + g);
    product *= k;
end
