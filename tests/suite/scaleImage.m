function out = scaleImage(img, gain)
% Scale an 8-bit image; the arithmetic rounds and saturates.
% inputs: P(m,n) in 0:255; img = uint8(P); gain in {0.5,1,1.5,2}
out = img * gain;
end
