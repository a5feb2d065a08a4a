function idx = wrong_sum_without_dimension(X, C)
% dimension: with one feature, sum adds up the centroids.
idx = zeros(size(X, 1), 1);
for i = 1:size(X, 1)
    [~, idx(i)] = min(sum((C - X(i, :))' .^ 2));
end
end
