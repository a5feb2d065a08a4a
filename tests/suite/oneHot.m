function Y = oneHot(y, K)
% A row for each label, with a 1 in that label's column.
% inputs: K in 2:5; y(m,1) in 1:K
Y = zeros(length(y), K);
for i = 1:length(y)
    Y(i, y(i)) = 1;
end
end
