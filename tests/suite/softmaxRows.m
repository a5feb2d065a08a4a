function P = softmaxRows(Z, T)
% The softmax of each row at temperature T, as the textbook has it: it overflows when T is small.
% inputs: Z(m,n); T in [0.01,2]
E = exp(Z / T);
P = E ./ sum(E, 2);
end
