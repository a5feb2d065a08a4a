function F = slowDft(x)
% The discrete Fourier transform, from its definition.
% inputs: x(n,1)
n = length(x);
k = (0:n-1)';
F = exp(-2i * pi * k * k' / n) * x;
end
