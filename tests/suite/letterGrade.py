"""Right and wrong ports of letterGrade.m."""

import bisect

import numpy as np

LETTERS = ["Fail", "C", "B", "A"]


def right_bisect(score):
    return LETTERS[bisect.bisect_right([50, 70, 85], score)]


def right_search(score):
    return next(letter for least, letter in [(85, "A"), (70, "B"), (50, "C"), (0, "Fail")] if score >= least)


def right_strict_on_whole_numbers(score):
    return np.array(LETTERS)[sum(score > most for most in (49, 69, 84))]


def wrong_boundaries(score):
    """tie: a score on a boundary gets the lower grade."""
    return LETTERS[np.searchsorted([50, 70, 85], score)]


def wrong_letter_case(score):
    """other: the text is all in capitals."""
    return right_bisect(score).upper()
