function x = mergeSort(x)
% inputs: x(1,n)
if numel(x) > 1
    half = floor(numel(x) / 2);
    x = merged(mergeSort(x(1:half)), mergeSort(x(half+1:end)));
end
function out = merged(a, b)
out = [];
while ~isempty(a) && ~isempty(b)
    if a(1) <= b(1)
        out = [out a(1)]; a(1) = [];
    else
        out = [out b(1)]; b(1) = [];
    end
end
out = [out a b];
