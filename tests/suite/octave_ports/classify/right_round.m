function p = right_round(theta, X)
% Octave rounds a half up. The missing semicolon prints.
p = round(1 ./ (1 + e .^ -(X * theta)))
end
