function idx = right_table(X, C)
% All the distances first, and a row as the result.
D = zeros(rows(C), rows(X));
for k = 1:rows(C)
    D(k, :) = sumsq(X - C(k, :), 2)';
endfor
[~, idx] = min(D, [], 1);
end
