"""Draws a scene on matplotlib's axes, for white paper."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.colors import to_rgb
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from engine.base.arrays import Floats
from engine.base.words import printable
from engine.picturing.geometry import Axis
from engine.picturing.scene import Arrow, Curve, Points, Scene

# Blue and orange stay apart for the colour-blind; the markers differ too, for black and white.
BLUE, ORANGE, RED, GREEN = "#1f66b3", "#e08214", "#d7191c", "#1a8a5a"
INK, GREY = "#1a1a1a", "#666666"
TAG = {"boxstyle": "round,pad=0.25,rounding_size=0.7", "fc": "white", "ec": "#bbbbbb", "lw": 0.6}
FIRES_TINT, UNDECIDED_TINT = "#e4effa", "#f0f0f0"
PURPLE, BROWN, PINK, TEAL = "#8452a8", "#8c6239", "#d066a8", "#17a2b8"
COLOURS = (ORANGE, BLUE, GREEN, PURPLE, BROWN, PINK, TEAL, "#9a9a1c", "#555f70", "#2a2a80")
SHAPES = "o^sDvPX*<>"
TINT = 0.14  # of a class's colour, in its region
LOOKS = {
    "present": (INK, 2.2, "-"),
    "border": (INK, 1.6, "-"),
    "kept": (GREEN, 1.8, "--"),
    "widest": (GREEN, 1.8, "--"),
    "margin": (GREEN, 0.7, "-"),
    "hidden": (PURPLE, 1.2, "--"),
}
NAMES = {"widest": "the widest line", "hidden": "hidden neurons", "kept": "the result so far"}
ARROWS = {"earlier": GREY, "change": ORANGE, "present": GREEN}
LEADER = {"arrowstyle": "-", "color": GREY, "lw": 0.6, "shrinkA": 0}
BAND = "#cfe9d9"
GRID_POINTS = 240
RASTERIZED_FROM = 5000  # points


def draw_on_axes(axes: Any, scene: Scene, current: int | None) -> list[Any]:
    """Returns the legend's entries."""
    x, y = (np.linspace(axis.low, axis.high, GRID_POINTS) for axis in scene.view)
    grid = np.meshgrid(x, y)
    _set_axis(axes.xaxis, axes.set_xlim, scene.view.x)
    _set_axis(axes.yaxis, axes.set_ylim, scene.view.y)
    entries = [_marker(*look_of(kind), printable(name)) for kind, name in enumerate(scene.classes)]
    entries = (entries[::-1] if scene.fires else entries) + _draw_regions(axes, scene, grid)
    _draw_curves(axes, scene, grid)
    for role in sorted({curve.role for curve in scene.curves} & NAMES.keys()):
        colour, width, dashes = LOOKS[role]
        entries.append(Line2D([], [], color=colour, lw=width, ls=dashes, label=NAMES[role]))
    if scene.band and (band := scene.band(*grid)).max() > 0:
        axes.contourf(*grid, band, levels=[0, 2 * band.max()], colors=[BAND], zorder=1)
        entries.append(Patch(fc=BAND, ec=GREEN, lw=0.7, label=scene.title))
    for start, end, kind in scene.proof:
        axes.plot(*zip(start, end, strict=True), color=look_of(kind)[0], lw=2, zorder=4)
    if scene.proof:
        colour, _ = look_of(scene.proof[0][2])
        entries.append(Line2D([], [], color=colour, lw=2, label="joins one class"))
    draw_arrows(axes, scene.arrows)
    if scene.arrows:
        entries.append(_marker(GREEN, ">", "w, the weights"))
    for row, text in scene.tags:
        place = {"xytext": (14, 14), "textcoords": "offset points", "arrowprops": LEADER}
        axes.annotate(text.replace("x", "×"), scene.points.places[row], size=9, zorder=8, **place)
    if scene.tags:
        entries.append(Line2D([], [], ls="", label="n× is how often it was corrected"))
    if scene.test:
        _scatter(axes, scene.test, is_test=True)
        entries.append(_marker(GREY, "o", "test rows", fill="none"))
    _scatter(axes, scene.points, is_test=False)
    if scene.points.wrong.any():
        entries.append(_marker(RED, "o", "wrong", fill="none", size=11))
    if scene.marked:
        ringed = scene.points.places[list(scene.marked)]
        axes.scatter(*ringed.T, s=260, marker="s", facecolors="none", edgecolors=INK, zorder=7)
        label = "touches it" if scene.band else "no line fits these"
        entries.append(_marker(INK, "s", label, fill="none", size=11))
    if current is not None:
        spot = scene.points.places[current]
        axes.scatter(*spot, s=520, marker="s", facecolors="none", edgecolors=INK, zorder=7)
        entries.append(_marker(INK, "s", "this step's row", fill="none", size=11))
    return entries


def draw_arrows(axes: Any, arrows: Sequence[Arrow]) -> None:
    """The new w is broad and its label lies apart, since the others may lie along it."""
    for start, end, role, label in reversed(arrows):
        is_new = role == "present"
        look = {"arrowstyle": "-|>", "color": ARROWS[role], "shrinkA": 0, "shrinkB": 0}
        look |= {"lw": 3.5 if is_new else 1.6, "mutation_scale": 18}
        axes.annotate("", end, start, arrowprops=look, zorder=4)
        angle = np.arctan2(end[1] - start[1], end[0] - start[0]) % np.pi
        angle += -np.pi / 2 if is_new else np.pi / 2
        aside = (14 + 3 * len(label)) * np.cos(angle), 14 * np.sin(angle)
        words = {"ha": "center", "va": "center", "weight": "bold", "color": ARROWS[role]}
        middle = np.mean([start, end], axis=0)
        axes.annotate(label, middle, aside, textcoords="offset points", **words)


def look_of(kind: int) -> tuple[str, str]:
    return COLOURS[kind % len(COLOURS)], SHAPES[kind % len(SHAPES)]


def _set_axis(ticks: Any, set_limits: Any, axis: Axis) -> None:
    set_limits(axis.low, axis.high)
    ticks.set_label_text(printable(axis.name))
    ticks.set_ticks(*zip(*((at, printable(text)) for at, text in axis.ticks(9)), strict=True))


def _marker(colour: str, shape: str, label: str, fill: str | None = None, size: int = 7) -> Any:
    return Line2D([], [], ls="", color=colour, marker=shape, mfc=fill, ms=size, label=label)


def _draw_regions(axes: Any, scene: Scene, grid: Any) -> list[Any]:
    if not scene.regions:
        return []
    entries = [Patch(fc=FIRES_TINT, ec="#b9cfe6", label="fires")] if scene.fires else []
    if scene.unclaimed:
        entries.append(Patch(fc=UNDECIDED_TINT, ec="#cccccc", label=scene.unclaimed))
    leads = scene.regions(*grid)
    axes.set_facecolor(UNDECIDED_TINT if scene.unclaimed or leads.max() < 0 else "white")
    for kind, lead in enumerate(leads):
        tint = tuple(1 - TINT * (1 - part) for part in to_rgb(look_of(kind)[0]))
        if lead.max() > 0:
            colour = ("white", FIRES_TINT)[kind] if scene.fires else tint
            axes.contourf(*grid, lead, levels=[0, 2 * lead.max()], colors=[colour], zorder=0)
    return entries


def _draw_curves(axes: Any, scene: Scene, grid: Any) -> None:
    earlier = [curve for curve in scene.curves if curve.role == "earlier"]
    corner, size = (np.array([getattr(a, name) for a in scene.view]) for name in ("low", "span"))
    taken = (scene.points.places[:300] - corner) / size  # what labels must keep clear of
    paths = [(curve, _trace_out(axes, curve, earlier, grid)) for curve in scene.curves]
    for curve, path in paths:
        if curve.label and len(path):
            others = [(each[::4] - corner) / size for other, each in paths if other is not curve]
            spot = _clearest((path - corner) / size, taken, np.vstack([taken, *others]))
            taken = np.vstack([taken, spot])
            x, y = corner + spot * size
            axes.text(x, y, curve.label, size=8, ha="center", va="center", bbox=TAG, zorder=5)


def _trace_out(axes: Any, curve: Curve, earlier: list[Curve], grid: Any) -> Floats:
    fields = curve.field(*grid).reshape(-1, GRID_POINTS, GRID_POINTS)
    colour, width, dashes = LOOKS.get(curve.role, (GREY, 1.1, "-"))
    # The older a line, the fainter.
    alpha = 0.2 + 0.6 * (earlier.index(curve) + 1) / len(earlier) if curve in earlier else 1
    look = {"colors": colour, "linewidths": width, "linestyles": dashes, "alpha": alpha}
    crossing = (field for field in fields if field.min() < 0 < field.max())
    drawn = [axes.contour(*grid, field, levels=[0], zorder=3, **look) for field in crossing]
    paths = (path.vertices for each in drawn for path in each.get_paths())
    return np.vstack([np.zeros((0, 2)), *paths])


def _clearest(path: Floats, marks: Floats, lines: Floats) -> Floats:
    """The spot on a path, in a unit square, that is furthest from marks, lines and edges."""

    def room(others: Floats) -> Floats:
        return np.asarray(np.linalg.norm(path[:, None] - others, axis=2).min(axis=1))

    to_edge = np.minimum(path, 1 - path).min(axis=1)
    clearance = np.minimum.reduce([room(marks) / 2, room(lines), to_edge, np.full(len(path), 0.06)])
    return np.asarray(path[(clearance - to_edge / 100).argmax()])


def _scatter(axes: Any, points: Points, is_test: bool) -> None:
    count = len(points.places)
    size = (80 if count <= 16 else 34 if count <= 300 else 10) * (0.6 if is_test else 1)
    common = {"rasterized": count >= RASTERIZED_FROM, "zorder": 2 if is_test else 6}
    for kind in np.unique(points.kinds)[::-1].tolist():
        own, (colour, shape) = points.places[points.kinds == kind], look_of(kind)
        fill, edge = ("none", colour) if is_test else (colour, "white")
        axes.scatter(*own.T, size, marker=shape, facecolors=fill, edgecolors=edge, lw=0.6, **common)
    wrong = points.places[points.wrong]
    axes.scatter(*wrong.T, s=3.2 * size, facecolors="none", edgecolors=RED, lw=1.1, **common)
