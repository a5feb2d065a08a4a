"""Right and wrong ports of scaleImage.m."""

import numpy as np


def right_clip(img, gain):
    return np.clip(np.floor(img.astype(float) * gain + 0.5), 0, 255).astype(np.uint8)


def right_whole_numbers(img, gain):
    return np.minimum((img.astype(int) * int(2 * gain) + 1) // 2, 255).astype(np.uint8)


def right_lookup_table(img, gain):
    table = np.array([min(int(level * gain + 0.5), 255) for level in range(256)], dtype=np.uint8)
    return table[img]


def wrong_wraps(img, gain):
    """other: values past 255 wrap round."""
    return np.floor(img.astype(float) * gain + 0.5).astype(int).astype(np.uint8)


def wrong_half_even(img, gain):
    """rounding: NumPy takes halves to the even neighbour."""
    return np.clip(np.round(img.astype(float) * gain), 0, 255).astype(np.uint8)
