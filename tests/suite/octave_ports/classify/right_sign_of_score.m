function p = right_sign_of_score(theta, X)
% Logical, and with no sigmoid.
p = X * theta >= 0;
end
