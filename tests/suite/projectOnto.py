"""Right and wrong ports of projectOnto.m."""

import numpy as np


def right_dot(v, u):
    p = np.dot(u, v) / np.dot(u, u) * u
    return p, v - p


def right_unit_vector(v, u):
    unit = u / np.linalg.norm(u)
    p = np.sum(unit * v) * unit
    return p, v - p


def right_projector_columns(v, u):
    P = u @ u.T / (u.T @ u)
    return P @ v, (np.eye(len(u)) - P) @ v


def wrong_guard(v, u):
    """guard: 1e-6 is added to the denominator."""
    p = np.vdot(u, v) / (np.vdot(u, u) + 1e-6) * u
    return p, v - p


def wrong_negated_rest(v, u):
    """sign: the second output is p - v."""
    p = np.dot(u, v) / np.dot(u, u) * u
    return p, p - v


def wrong_subtracts_in_place(v, u):
    """alias: r is another name for v, so -= changes the argument."""
    p = np.dot(u, v) / np.dot(u, u) * u
    r = v
    r -= p
    return p, r
