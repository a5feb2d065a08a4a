function r = columnRange(X)
% The range of each column; of the whole row, if X has only one.
% inputs: X(m,n)
r = max(X) - min(X);
end
