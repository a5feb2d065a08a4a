function r = roundAll(x)
% Round to whole numbers; halves go away from zero.
% inputs: x(n,1)
r = round(x);
end
