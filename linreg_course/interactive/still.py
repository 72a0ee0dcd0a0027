"""Draw a scene with Matplotlib, for the PDF and wherever scripts do not run."""

from io import BytesIO
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from PIL import Image

from linreg_course.interactive.scene import Mark, Panel, Scene, Values
from linreg_course.plots.style import use_style

POINTS_PER_PIXEL = 0.75


def vertices(mark: Mark, values: Values) -> tuple[np.ndarray, np.ndarray]:
    """Return a mark's x and y, with one row a vertex and one column a piece."""

    def look_up(entry: Any) -> Any:
        return values[entry] if isinstance(entry, str) else entry

    def listed(coordinate: Any) -> list[Any]:
        found = look_up(coordinate)
        return [*map(look_up, found)] if np.iterable(found) else [found]

    x, y = listed(mark.x), listed(mark.y)
    count = min((len(entry) for entry in x + y if np.ndim(entry)), default=1)
    rows = np.array([np.resize(entry, count) for entry in x + y], dtype=float)
    return rows[: len(x)], rows[len(x) :]


def draw_mark(axes: Axes, mark: Mark, values: Values) -> Artist:
    """Draw one mark, and return what stands for it in a legend."""
    x, y = vertices(mark, values)
    size = mark.size * POINTS_PER_PIXEL
    if mark.kind == "area":
        inside = to_rgba(mark.colour, mark.opacity)
        return axes.fill(x, y, fc=inside, ec=mark.colour, lw=size, zorder=2)[0]
    style: Values = {"color": mark.colour, "zorder": 2}
    if mark.kind == "text":
        return axes.text(
            x[0, 0], y[0, 0], mark.label, ha="center", va="center", **style
        )
    if mark.kind == "dots":
        style |= {"marker": "o", "ms": 2 * size, "mew": 0, "ls": ""}
    else:
        style |= {"lw": size, "ls": "--" if mark.dashed else "-"}
    # A NaN lifts the pen, so that one artist draws all the pieces.
    x, y = (np.vstack([part, part[0] * np.nan]).ravel("F") for part in (x, y))
    return axes.plot(x, y, alpha=mark.opacity, **style)[0]


def draw_panel(axes: Axes, panel: Panel, values: Values) -> None:
    """Draw a panel, and label the artists that belong in the legend."""
    for mark in panel.marks:
        artist = draw_mark(axes, mark, values)
        if mark.label and mark.kind != "text":
            artist.set_label(mark.label)
    if handles := panel.handles:
        draw_mark(
            axes, Mark("dots", handles.x, handles.y, handles.colour, size=5), values
        )
    axes.set(xlim=(panel.x.low, panel.x.high), ylim=(panel.y.low, panel.y.high))
    axes.set_box_aspect(panel.aspect)
    for axis, side, ours in (
        (axes.xaxis, "bottom", panel.x),
        (axes.yaxis, "left", panel.y),
    ):
        axis.set_ticks(list(ours.ticks), list(ours.ticks.values()), fontsize=9)
        axis.set_label_text(ours.label)
        axes.spines[side].set_visible(bool(ours.label))


def heading(scene: Scene, values: Values) -> str:
    """Say where the controls stand and what the readout shows."""
    settings = [f"{control.label}: {control.start}" for control in scene.controls]
    numbers = [f"{label} = {values[name]:.{n}f}" for label, name, n in scene.readout]
    lines = ("     ".join(line) for line in (settings, numbers) if line)
    return "\n".join(lines).replace(" -", " −")


def still(scene: Scene) -> bytes:
    """Return a PNG picture of the scene as it starts."""
    values = scene.constants | scene.start | scene.compute(**scene.start)
    count = len(scene.panels)
    height = 1.7 + scene.panels[0].aspect * (5 if count == 1 else 2.7)
    with mpl.rc_context():
        use_style()
        figure = Figure(figsize=(6.8, height), dpi=150)
        figure.set_layout_engine("constrained", h_pad=0.08, w_pad=0.08)
        for axes, panel in zip(
            figure.subplots(1, count, squeeze=False)[0], scene.panels, strict=True
        ):
            draw_panel(axes, panel, values)
        figure.suptitle(heading(scene, values), fontsize=9.5, linespacing=1.5)
        figure.legend(loc="outside lower center", ncols=4, fontsize=9)
        canvas = FigureCanvasAgg(figure)
        canvas.draw()
    # A palette makes the file three times smaller, and every output holds it twice.
    picture = Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")
    file = BytesIO()
    picture.quantize(128, Image.Quantize.MAXCOVERAGE).save(file, "png", dpi=(150, 150))
    return file.getvalue()
