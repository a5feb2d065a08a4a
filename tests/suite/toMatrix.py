"""Right and wrong ports of toMatrix.m."""


def right_fortran_ints(x, r, c):
    return x.reshape((r, c), order="F")


def right_transpose(x, r, c):
    return x.reshape(int(c), int(r)).T


def right_nested_lists_ints(x, r, c):
    return [[x[i + j * r] for j in range(c)] for i in range(r)]


def wrong_row_order(x, r, c):
    """reshape-order: NumPy fills row by row."""
    return x.reshape(int(r), int(c))


def wrong_not_turned_back(x, r, c):
    """transposition: the result is c by r."""
    return x.reshape(int(c), int(r))
