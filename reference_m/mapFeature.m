function terms = mapFeature(X1, X2, degree)
  % Every product of powers of two features up to the given degree (6 by default), ones first.
  % inputs: X1(m,1) in [-2,2]; X2(m,1) in [-2,2]; degree in 0:6
  if nargin < 3
    degree = 6;
  end
  terms = ones(numel(X1), 1);
  for i = 1:degree
    for j = 0:i
      terms = [terms, X1(:) .^ (i - j) .* X2(:) .^ j];
    end
  end
end
