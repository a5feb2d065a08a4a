function L = huberLoss(r, delta)
% Quadratic for small residuals and linear for large ones; the pieces meet at delta.
% inputs: r(m,n); delta in [0.1,5]
small = abs(r) <= delta;
L = delta * (abs(r) - delta / 2);
L(small) = r(small) .^ 2 / 2;
end
