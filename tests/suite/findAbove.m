function idx = findAbove(x, t)
% The positions of the elements above t; empty if there is none.
% inputs: n in 2:8; x(n,1); t
idx = find(x > t);
end
