function idx = right_norm(X, C)
% Lengths in place of their squares: the order differs only within rounding.
idx = ones(size(X, 1), 1);
for i = 1:size(X, 1)
    for k = 2:size(C, 1)
        if norm(X(i, :) - C(k, :)) < norm(X(i, :) - C(idx(i), :))
            idx(i) = k;
        end
    end
end
end
