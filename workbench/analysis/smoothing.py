"""A smooth line through a noisy learning curve."""

import numpy as np
lazy from scipy.signal import savgol_filter

from workbench.analysis.intervals import Vector
from workbench.design.cells import Cells


def smoothed(cells: Cells, means: Vector, window: int) -> Vector:
    """Along the last `by` column, each cell's value on the straight line that fits the cells around it."""
    curves, line = cells.keys // len(cells.numbers[cells.by[-1]]), np.full(len(means), np.nan)
    for curve in np.unique(curves[~np.isnan(means)]):
        own = (curves == curve) & ~np.isnan(means)
        width = min(window, int(own.sum()))
        width -= 1 - width % 2  # odd, to have a centre
        fitted = savgol_filter(means[own], width, 1) if width > 1 else means[own]
        line[own] = fitted.clip(means[own].min(), means[own].max())
    return line
