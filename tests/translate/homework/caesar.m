function [coded, counts] = caesar(word, shift)
% inputs: word in {'abc','zebra','q'}; shift in 0:25
coded = char(mod(word - 'a' + shift, 26) + 'a');
counts = struct();
for letter = word
    if ~isfield(counts, letter), counts.(letter) = 0; end
    counts.(letter) += 1;
end
