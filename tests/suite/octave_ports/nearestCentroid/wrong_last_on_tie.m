function idx = wrong_last_on_tie(X, C)
% tie: the last of equally near centroids wins.
idx = zeros(size(X, 1), 1);
for i = 1:size(X, 1)
    d = sum((C - X(i, :)) .^ 2, 2);
    idx(i) = find(d == min(d), 1, 'last');
end
end
