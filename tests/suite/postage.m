function price = postage(w)
% The price of a parcel of w kilograms, in three bands.
% inputs: w in [0,20]
if w < 2
    price = 3;
elseif w < 10
    price = 4 + 0.5 * w;
else
    price = 12 + 0.25 * (w - 10);
end
end
