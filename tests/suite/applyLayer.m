function y = applyLayer(layer, x)
% A rectified linear layer whose weights and bias are fields of a struct.
% inputs: W(m,n); b(m,1); layer = struct('W', W, 'b', b); x(n,1)
y = max(layer.W * x + layer.b, 0);
end
