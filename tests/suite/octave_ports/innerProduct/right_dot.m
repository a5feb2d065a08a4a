function s = right_dot(a, b)
% Octave's dot conjugates its first argument.
s = dot(a, b);
end
