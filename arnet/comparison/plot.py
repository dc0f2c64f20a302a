"""Accuracy against cost."""

import math
import warnings
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib import rc_context, ticker
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox
from PIL import Image

from arnet.comparison.layouts import amount, metric_title, title
from arnet.comparison.tables import Row, Table
from arnet.core.files import atomic_write
from arnet.core.messages import printable

_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#b4508c", "#5d3a9b", "#b07d00", "#00838f", "#55606e")
_INK, _FAINT, _GRID = "#222831", "#6b7280", "#e8eaed"
_STYLE: Any = {"text.parse_math": False, "text.usetex": False, "font.size": 10, "text.color": _INK}
_PANEL_INCHES = (7.2, 4.4)
_MOST_PANELS = 12
_LONGEST_NAME = 48
_DPI = 160
# Where a name may stand, in points from its marker, the best place first.
_PLACES = [(side * 9, rise) for rise in (0, 9, -9, 20, -20, 32, -32, 44, -44) for side in (1, -1)]


def draw(tables: Sequence[Table], path: Path) -> bool:
    """Write a panel for each of the first tables that have costs. False if none has."""
    drawn = [table for table in tables if any(map(_cost, table.rows))][:_MOST_PANELS]
    if not drawn:
        return False
    columns = 1 if len(drawn) < 3 else 2
    lines = math.ceil(len(drawn) / columns)
    methods = list(dict.fromkeys(row.method for table in drawn for row in table.rows))
    colours = {method: _COLOURS[place % len(_COLOURS)] for place, method in enumerate(methods)}
    with rc_context(_STYLE), warnings.catch_warnings(), atomic_write(path) as file:
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure = Figure((_PANEL_INCHES[0] * columns, _PANEL_INCHES[1] * lines), dpi=_DPI)
        figure.set_layout_engine("constrained", w_pad=0.16, h_pad=0.14)
        FigureCanvasAgg(figure)
        panels = [figure.add_subplot(lines, columns, place + 1) for place in range(len(drawn))]
        for axes, table in zip(panels, drawn, strict=True):
            _plot(axes, table, colours)
            _frame(axes, table)
        figure.draw_without_rendering()
        figure.set_layout_engine("none")  # names are placed by the pixel, so the panels must stay where they are
        for axes, table in zip(panels, drawn, strict=True):
            _name_points(axes, table, colours)
        figure.savefig(file, format="png", facecolor="white")
    return True


def is_picture(path: Path) -> bool:
    """Whether `draw` wrote this file, which is then a whole number of its panels."""
    panel_width, panel_height = (round(inches * _DPI) for inches in _PANEL_INCHES)
    with Image.open(path) as picture:
        # Matplotlib rounds a figure's size down.
        is_panels = (picture.width + 1) % panel_width < 2 and (picture.height + 1) % panel_height < 2
        return is_panels and picture.info.get("Software", "").startswith("Matplotlib")


def _cost(row: Row) -> float:
    return row.cost.gmacs if row.cost else 0.0


def _is_all_counted(row: Row) -> bool:
    return row.cost is not None and not row.cost.not_counted


def _points(table: Table) -> list[tuple[Row, float, float, list[float]]]:
    """Each row that has a cost, with that, its figure and the ends of its interval, in percent."""
    figures = [(row, row.metrics[table.metric]) for row in table.rows if _cost(row)]
    return [
        (row, _cost(row), 100 * each.mean, [100 * end for end in each.interval or [each.mean] * 2])
        for row, each in figures
    ]


def _plot(axes: Axes, table: Table, colours: dict[str | None, str]) -> None:
    front: list[tuple[float, float]] = []
    for row, cost, mean, ends in sorted(_points(table), key=lambda point: (point[1], -point[2])):
        colour = colours[row.method]
        is_whole = _is_all_counted(row)
        axes.plot([cost, cost], ends, color=colour, linewidth=3, alpha=0.35, solid_capstyle="butt")
        marker = {"marker": "o" if is_whole else ">", "markersize": 9, "markeredgecolor": "white"}
        axes.plot(cost, mean, color=colour, zorder=3, clip_on=False, **marker)  # type: ignore[arg-type]
        if is_whole and (not front or mean > front[-1][1]):
            front.append((cost, mean))
    if len(front) > 1:
        axes.step(*zip(*front, strict=True), where="post", color=_FAINT, linewidth=1, linestyle=(0, (3, 3)), zorder=1)
    marks = {
        "Bars are 95% intervals.": any(ends[0] < ends[1] for *_, ends in _points(table)),
        "Dashes join the best for their cost.": len(front) > 1,
        "Triangles cost more than is counted.": not all(_is_all_counted(row) for row, *_ in _points(table)),
        f"{table.videos.leaked} videos leak.": table.videos.leaked,
        "Rows without a cost are left out.": len(_points(table)) < len(table.rows),
    }
    legend = " ".join(text for text, applies in marks.items() if applies)
    axes.annotate(legend, (0, 1), (0, 6), "axes fraction", "offset points", color=_FAINT, size=8.5, in_layout=False)


def _frame(axes: Axes, table: Table) -> None:
    _, costs, _, ends = zip(*_points(table), strict=True)
    reach = max(1.5, (max(costs) / min(costs)) ** 0.12)
    axes.set_xscale("log")
    axes.set_xlim(min(costs) / reach, max(costs) * reach)
    span = math.log10(max(costs) / min(costs) * reach**2)
    steps = (1,) if span > 3 else (1, 2, 5) if span > 1 else (1, 1.5, 2, 3, 4, 5, 7)
    axes.xaxis.set_major_locator(ticker.LogLocator(subs=steps))
    axes.xaxis.set_major_formatter(lambda value, _: amount(value))
    axes.xaxis.set_minor_locator(ticker.NullLocator())
    low = float(np.min(ends))
    high = float(np.max(ends))
    margin = max(0.5, 0.08 * (high - low))
    axes.set_ylim(low - margin, high + margin)
    axes.set_yticks([tick for tick in axes.get_yticks() if max(0, low - margin) <= tick <= min(100, high + margin)])
    axes.set_xlabel("Billions of multiply-adds for one video", color=_FAINT)
    axes.set_ylabel(f"{printable(metric_title(table.metric))} (%)", color=_FAINT)
    axes.set_title(_short(title(table), 72), loc="left", weight="bold", size=11, pad=21)
    axes.grid(color=_GRID)
    axes.set_axisbelow(True)
    axes.tick_params(length=0, labelcolor=_FAINT, pad=5)
    axes.spines[:].set_visible(False)


def _name_points(axes: Axes, table: Table, colours: dict[str | None, str]) -> None:
    """Put each name where it stays in the panel and covers least of the markers, lines and earlier names."""
    points = _points(table)
    to_pixels = axes.transData.transform
    scale = axes.figure.dpi / 72
    taken = [Bbox(to_pixels([(cost, mean)] * 2)).padded(5 * scale) for _, cost, mean, _ in points]
    for line in axes.lines:
        corners = to_pixels(np.asarray(line.get_path().vertices))
        taken += [Bbox(np.sort(segment, 0)).padded(1.5 * scale) for segment in pairwise(corners)]
    for row, cost, mean, _ in points:
        name = _short(row.name, _LONGEST_NAME)
        colour = colours[row.method]
        text = axes.annotate(name, (cost, mean), (0, 0), textcoords="offset points", va="center", color=colour)
        own = text.get_window_extent()
        boxes = [own.translated(scale * x - own.width * (x < 0), scale * y) for x, y in _PLACES]
        covered = [
            sum(_overlap(box, other) for other in taken) + 3 * (box.width * box.height - _overlap(box, axes.bbox))
            for box in boxes
        ]
        best = int(np.argmin(np.round(covered)))
        taken.append(boxes[best].padded(scale))
        x, y = _PLACES[best]
        text.set(position=(x, y), horizontalalignment="left" if x > 0 else "right")
        if abs(y) > 9:
            leader = {"arrowstyle": "-", "color": colour, "linewidth": 0.6, "shrinkA": 0}
            axes.annotate("", (cost, mean), (x, y), textcoords="offset points", arrowprops=leader)


def _overlap(one: Bbox, other: Bbox) -> float:
    shared = Bbox.intersection(one, other)
    return 0.0 if shared is None else shared.width * shared.height


def _short(text: str, most: int) -> str:
    text = printable(text)
    return text if len(text) <= most else f"{text[: most // 2]}…{text[1 - most // 2 :]}"
