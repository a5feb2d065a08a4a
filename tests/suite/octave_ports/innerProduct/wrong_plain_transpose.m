function s = wrong_plain_transpose(a, b)
% conjugate: the dotted quote does not conjugate.
s = a.' * b;
end
