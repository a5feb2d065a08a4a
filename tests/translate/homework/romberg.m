function R = romberg(f, a, b, n)
% inputs: f = @sin; a in [0,1]; b in [2,3]; n in 1:5
h = b - a;
R(1, 1) = h / 2 * (f(a) + f(b));
for i = 2:n
    h = h / 2;
    R(i, 1) = R(i-1, 1) / 2 + h * sum(f(a + (1:2:2^(i-1)) * h));
    for j = 2:i
        R(i, j) = R(i, j-1) + (R(i, j-1) - R(i-1, j-1)) / (4^(j-1) - 1);
    end
end
