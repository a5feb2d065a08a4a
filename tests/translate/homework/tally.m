function [total, calls] = tally(x)
% inputs: x(n,1)
global running
running = 0;
for v = x'
    addUp(v);
end
total = running;
calls = counted(true);
function addUp(v)
global running
running = running + v;
counted(false);
function n = counted(reset)
persistent count
if isempty(count), count = 0; end
n = count;
count = (count + 1) * ~reset;
