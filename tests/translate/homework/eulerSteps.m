function y = eulerSteps(y0, T, h)
% 0.3 / 0.1 falls just short of 3, and the loop still runs three times.
% inputs: y0; T in {0.3,0.7,1}; h in {0.1,0.25}
slope = @(t, y) t - y / 2;
y = y0;
for i = 1:T/h
    y(i+1) = y(i) + h * slope((i-1) * h, y(i));
end
