function s = innerProduct(a, b)
% The inner product of complex vectors, conjugating the first.
% inputs: p(n,1); q(n,1); r(n,1); t(n,1); a = complex(p, q); b = complex(r, t)
s = a' * b;
end
