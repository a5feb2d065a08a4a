function [early, late] = captures(x)
% A handle keeps the values that it was made with.
% inputs: x(1,n)
handles = {};
for i = 1:2
    handles{end+1} = @(t) t * i + x(1);
    x(1) = x(1) + 1;
end
early = handles{1}(2);
late = sum(cellfun(@(h) h(2), handles)) + largest(x(1), 3, 4);
function top = largest(first, varargin)
top = max([first, varargin{:}]) + nargin;
