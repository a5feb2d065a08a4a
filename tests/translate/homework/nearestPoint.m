function [place, scaled] = nearestPoint(P, q, w)
% inputs: P(m,n); q(1,n); w in [1,2]
n = columns(P);
  function d = norm(row)
    % Hides the builtin, and reads q and w.
    n = numel(row);
    d = w * sum((row - q) .^ 2) / n;
  end
scaled = zeros(rows(P), 1);
for i = 1:rows(P)
  scaled(i) = twice(norm(P(i, :)));
end
[~, place] = min(scaled);
  function w = twice(q)
    w = 2 * q;
  end
end
