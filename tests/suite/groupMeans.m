function mu = groupMeans(groups)
% The mean of each vector in a cell array.
% inputs: p in 1:3; q in 4:6; a(p,1); b(q,1); c(n,1); groups = {a, b, c}
mu = zeros(1, numel(groups));
for k = 1:numel(groups)
    mu(k) = mean(groups{k});
end
end
