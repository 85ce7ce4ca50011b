"""Medians of many rows."""

import numpy as np


def row_medians(rows: np.ndarray) -> np.ndarray:
    """Sorts the rows in place, which is several times faster than `np.median`."""
    rows.sort()
    return (rows[:, (rows.shape[1] - 1) // 2] + rows[:, rows.shape[1] // 2]) / 2
