function [t, Y] = rungeKutta(f, y, h, n)
% inputs: w in [0.5,2]; f = @(t, y) [y(2); -w * y(1)]; y(2,1); h in [0.01,0.2]; n in 1:10
t = (0:n) * h;
Y = zeros(length(y), n + 1);
Y(:, 1) = y;
for i = 1:n
    k1 = f(t(i), y);
    k2 = f(t(i) + h/2, y + h/2 * k1);
    k3 = f(t(i) + h/2, y + h/2 * k2);
    k4 = f(t(i) + h, y + h * k3);
    y = y + h/6 * (k1 + 2*k2 + 2*k3 + k4);
    Y(:, i+1) = y;
end
