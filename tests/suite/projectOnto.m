function [p, r] = projectOnto(v, u)
% Split v into a part p along u and a part r at right angles to it.
% inputs: v(n,1); w(n,1); s in [0.5,3]; u = [s; w(2:end)]
p = (u' * v) / (u' * u) * u;
r = v - p;
end
