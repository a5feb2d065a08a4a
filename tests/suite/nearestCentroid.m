function idx = nearestCentroid(X, C)
% For each row of X, the nearest row of C; the first on a tie.
% inputs: n in 1:4; K in 1:5; X(m,n); C(K,n)
idx = zeros(size(X, 1), 1);
for i = 1:size(X, 1)
    [~, idx(i)] = min(sum((C - X(i, :)) .^ 2, 2));
end
end
