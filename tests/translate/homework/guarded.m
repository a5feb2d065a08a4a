function [value, note] = guarded(x, k)
% inputs: x(n,1); k in -1:9
try
    value = x(k);
    note = 'found';
catch failure
    value = NaN;
    note = ['missing ' num2str(k)];
end
