"""Pictures of what a fit says about one variable."""

from __future__ import annotations

from typing import TYPE_CHECKING

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes

import linreg_course as lc
from linreg_course.inputs.arguments import choice
from linreg_course.inputs.messages import listing
from linreg_course.plots.points import AS_TYPED, require_fit, scatter
from linreg_course.plots.style import GREY, RED

if TYPE_CHECKING:
    from linreg_course.core.fit import Fit


def added_variable(fit: Fit, name: str, ax: Axes | None = None) -> None:
    """Plot what the other columns leave of y against what they leave of one column.

    By the Frisch–Waugh–Lovell theorem, the line through these points has the slope
    and the residuals of the full fit. The three rows that pull hardest on the slope
    are named. `name` is one of ``fit.names``. The plot goes on `ax`, or on a new
    figure.
    """
    require_fit(fit, "added_variable")
    j = fit.names.index(choice(name, "name", fit.names))
    u, others = fit.X[:, j], np.delete(fit.X, j, axis=1)
    if fit.d > 1:
        u = lc.ols(others, u, intercept=False, weights=fit.weights).residuals
    slope, ax = fit.coef[j], ax or plt.subplots()[1]
    pull = np.abs(fit.weights * u * fit.residuals)
    scatter(ax, u, slope * u + fit.residuals, pull, fit.rows)
    ends = np.array(ax.get_xlim())
    ax.plot(ends, slope * ends, color=RED)
    ax.set_xlabel(f"{name}, given the others", **AS_TYPED)
    ax.set_ylabel(f"{fit._sample.response}, given the others", **AS_TYPED)


def fitted_line(
    fit: Fit, name: str | None = None, level: float = 0.95, ax: Axes | None = None
) -> None:
    """Plot the fitted mean against one variable, with the data and two bands.

    The dark band joins the intervals for the mean, and the light one those for a new
    response. A weighted fit has only the first, since the second needs a weight.

    `name` may be left out if the model has one numeric variable. Any others are held
    as in `Fit.means`, or for `ols` at their plain means, and each row is then drawn at
    the curve plus its residual. The plot goes on `ax`, or on a new figure.
    """
    require_fit(fit, "fitted_line")
    sample = fit._sample
    numeric = [key for key, x in sample.variables.items() if isinstance(x, np.ndarray)]
    if name is None and len(numeric) == 1:
        name = numeric[0]
    if name not in numeric:
        raise ValueError(
            f"name must be a numeric variable of the model, not {name!r}. "
            f"It has {listing(numeric) or 'none'}."
        )
    x, y, label = sample.variables[name], fit.y, sample.response
    if len(sample.variables) > 1:
        y = sample.reference_rows(name, x)[1] @ fit.coef + fit.residuals
        label += ", adjusted"
    grid, rows = sample.reference_rows(name, np.linspace(x.min(), x.max(), 200))
    bands = [("the mean", fit._band(rows, level), RED, 0.25)]
    if sample.weights is None:
        bands.append(("a new response", fit._band(rows, level, 1), GREY, 0.15))

    ax = ax or plt.subplots()[1]
    for what, band, colour, alpha in bands:
        legend = f"{100 * level:g}% for {what}"
        ax.fill_between(grid, *band.T, color=colour, alpha=alpha, lw=0, label=legend)
    ax.plot(grid, rows @ fit.coef, color=RED, zorder=3)
    scatter(ax, x, y)
    ax.set_xlabel(name, **AS_TYPED)
    ax.set_ylabel(label, **AS_TYPED)
    ax.legend()
