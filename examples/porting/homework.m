% A root, an integral, a linear system and a pendulum.
clear all; close all;

[root, steps] = bisection(@(x) cos(x) - x, 0, 1, 1e-10);
fprintf('cos(x) = x at %.8f, after %d steps\n', root, steps);

for n = [4 8 16]
  fprintf('Simpson, n = %2d: error %.3e\n', n, abs(simpson(@sin, 0, pi, n) - 2));
end

x = eliminate([2 1 -1; -3 -1 2; -2 1 2], [8; -11; -3])

damping = 0.2;
[t, Y] = rk4(@(t, y) [y(2); -sin(y(1)) - damping * y(2)], [0 20], [1; 0], 200);
plot(t, Y(:, 1));
xlabel('Time');
ylabel('Angle');
