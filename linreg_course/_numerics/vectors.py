"""Lengths, differences and triangular solves, for vectors along the last axis."""

from typing import Any

import numpy as np
from scipy.linalg import solve_triangular

EPS = float(np.finfo(float).eps)


def squares(A: np.ndarray) -> np.ndarray:
    """Return the sum of squares of each row."""
    return np.einsum("...i,...i->...", A, A)


def length(A: np.ndarray) -> np.ndarray:
    """Return the Euclidean length of each row, even if its square would overflow."""
    return np.hypot.reduce(A, axis=-1, initial=0.0)


def denoised(values: Any, rounding: Any) -> np.ndarray:
    """Replace by zero the values that are no larger than their rounding error."""
    return np.where(np.abs(values) <= rounding, 0.0, values)


def one_minus(share: Any) -> np.ndarray:
    """Return 1 − share, or zero if that is rounding alone."""
    return denoised(1 - share, 1e-14)


def unless_tiny(ratio: np.ndarray) -> np.ndarray:
    """Return a ratio of variances, or zero if its numerator is rounding alone."""
    return denoised(ratio, 1e-18)


def forward_solve(L: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    """Return L⁻¹v for each v along the last axis, where L is lower triangular."""
    columns = vectors.reshape(-1, len(L)).T
    solved = solve_triangular(L, columns, lower=True, check_finite=False)
    return solved.T.reshape(vectors.shape)
