function [t, Y] = rk4(f, span, y0, n)
  % The classical Runge-Kutta method, in n steps. Row k of Y is the state at t(k).
  t = linspace(span(1), span(2), n + 1)';
  h = t(2) - t(1);
  Y = zeros(n + 1, length(y0));
  y = y0(:);
  Y(1, :) = y';
  for k = 1:n
    k1 = f(t(k), y);
    k2 = f(t(k) + h/2, y + h/2 * k1);
    k3 = f(t(k) + h/2, y + h/2 * k2);
    k4 = f(t(k) + h, y + h * k3);
    y = y + h/6 * (k1 + 2*k2 + 2*k3 + k4);
    Y(k + 1, :) = y';
  end
end
