"""Draws a scene on a canvas."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from rich.style import Style

from engine.base.arrays import Mask
from engine.picturing.geometry import Field
from engine.picturing.scene import NO_CLASS, Arrow, Points, Scene
from engine.picturing.spaces import Kinds
from tui.drawing import styled
from tui.drawing.canvas import Canvas, Cells, Overprint
from tui.drawing.palette import Palette

MARKS, TEST_MARKS, BOTH = "o*@%&$AHSZ", "x+", "#"
DOTS = {"earlier": ".", "hidden": ".", "margin": "'"}
PLAIN_DOTS = {**DOTS, "kept": "=", "widest": "="}  # where colour may not tell lines apart
FIRES, UNDECIDED_SHADE = ":", "~"
FEW_POINTS, SOME_POINTS = 16, 50
LONGEST_REGION_NAME = 10
THIN = Style(bold=False)


class Drawing(NamedTuple):
    canvas: Canvas
    cells: Cells  # of the rows
    shown: Mask  # the rows that are in view
    reach: tuple[int, int]  # how far a mark extends from its cell, across and up
    way_to_line: tuple[int, int] | None  # if the line is out of view: -1, 0 or 1, across and up

    def ring(self, row: int, points: Points, palette: Palette, was_wrong: bool) -> Overprint:
        """Brackets round one row's mark."""
        if not self.shown[row]:
            return {}
        (across, up), column, level = self.reach, int(self.cells[0][row]), int(self.cells[1][row])
        kind, ink = int(points.kinds[row]), palette.wrong if was_wrong else palette.ring
        overlay: Overprint = {}
        for y in range(level - up, level + up + 1):
            overlay |= {(column - across - 1, y): ("[", ink), (column + across + 1, y): ("]", ink)}
        if not across:  # its cell may hold other rows too
            own = palette.wrong if points.wrong[row] else palette.ink(kind)
            overlay[column, level] = mark_of(kind), own
        return overlay


def mark_of(kind: int) -> str:
    return MARKS[kind % len(MARKS)]


def marks_for_tests(scene: Scene) -> str:
    """Each of two classes has its own. More share one, in their own colours."""
    return TEST_MARKS if len(scene.classes) == 2 else TEST_MARKS[1]


def dots_of(role: str, palette: Palette) -> str:
    """Empty for a solid line."""
    return (PLAIN_DOTS if palette.shading else DOTS).get(role, "")


def _reach(count: int, canvas: Canvas) -> tuple[int, int]:
    """Marks grow with the room that there is for each."""
    if count <= FEW_POINTS and canvas.height >= 24 and canvas.width >= 72:
        return 2, 1
    has_room = canvas.width * canvas.height >= 60 * count and canvas.width >= 30
    return (1, 0) if count <= SOME_POINTS and has_room else (0, 0)


def draw_scene(scene: Scene, canvas: Canvas, palette: Palette, marks_grow: bool = False) -> Drawing:
    zones, on = _draw_regions(scene, canvas, palette), np.zeros_like(canvas.taken)
    names, line = [], None
    for field, role, label in scene.curves:
        ink = palette.present if role == "border" else getattr(palette, role)
        if role == "margin" and not palette.shading:  # the band has a tint
            continue
        on = canvas.stroke(field, ink, dots_of(role, palette))
        names += [(on, label, ink)] if label and on.any() else []
        line = field if role == "present" else None
    for start, end, kind in scene.proof:
        canvas.segment(start, end, palette.ink(kind))
    if line and not palette.shading:
        canvas.tint(on, palette.undecided if scene.unclaimed else palette.fires)
    if scene.band:
        canvas.tint(canvas.sample(scene.band) > 0, palette.band)
    draw_shafts(scene.arrows, canvas, palette)
    if scene.test:
        placed = canvas.cells(scene.test, scene.regions, zones, on)
        _draw_test_rows(scene.test, marks_for_tests(scene), canvas, palette, *placed)
    cells, shown = canvas.cells(scene.points, scene.regions, zones, on)
    reach = _reach(len(shown), canvas) if marks_grow else (0, 0)
    _draw_rows(scene, canvas, palette, cells, shown, reach)
    draw_heads(scene.arrows, canvas, palette)
    for row, text in scene.tags:
        if shown[row]:
            column, level = int(cells[0][row]), int(cells[1][row])
            near = canvas.near(column, level, reach[0] + 6, reach[1] + 1)
            canvas.label(column + 1, level, text, palette.ring, within=near)
    for where, label, ink in names:
        row, column = np.argwhere(where)[-1].tolist()
        canvas.label(column, row, label, ink)
    if palette.shading and not scene.fires:
        _name_regions(scene.classes, zones, canvas, palette)
    way = _point_to_line(line, canvas, palette) if line and not on.any() else None
    return Drawing(canvas, cells, shown, reach, way)


def _draw_regions(scene: Scene, canvas: Canvas, palette: Palette) -> Kinds:
    """Returns the class that each cell's centre is given."""
    canvas.tint(..., palette.silent)
    if not scene.regions:
        return np.full(canvas.taken.shape, NO_CLASS, np.int16)
    leads = canvas.sample(scene.regions)
    is_claimed = leads.max(axis=0) > 0 if scene.unclaimed else leads.max(axis=0) >= 0
    zones = np.where(is_claimed, leads.argmax(axis=0), NO_CLASS).astype(np.int16)
    if palette.shading:
        canvas.shade((zones == 1) & scene.fires, FIRES, palette.shading)
        canvas.shade(~is_claimed, UNDECIDED_SHADE, styled.DIM)
    else:
        canvas.tint(~is_claimed, palette.undecided)
        for kind in range(len(leads)):
            canvas.tint(zones == kind, palette.paper(kind, scene.fires))
    return zones


def _name_regions(names: Sequence[str], zones: Kinds, canvas: Canvas, palette: Palette) -> None:
    """In place of tints. A mark stands for a name that would not fill a cell to each letter."""
    for kind, name in enumerate(names):
        if (inside := zones == kind).any():
            row, column = np.argwhere(inside).mean(axis=0).astype(int).tolist()
            text = (
                name[:LONGEST_REGION_NAME]
                if name.isascii() and name.isprintable()
                else mark_of(kind)
            )
            canvas.label(column, row, f"{FIRES}{text}{FIRES}", palette.ink(kind) + THIN, inside)


def _draw_test_rows(
    test: Points, marks: str, canvas: Canvas, palette: Palette, cells: Cells, shown: Mask
) -> None:
    for kind in np.unique(test.kinds)[::-1].tolist():
        own, mark = shown & (test.kinds == kind), marks[kind % len(marks)]
        canvas.put(canvas.holding(cells, own), mark, palette.ink(kind) + THIN)
        canvas.put(canvas.holding(cells, own & test.wrong), mark, palette.wrong + THIN)


def _draw_rows(
    scene: Scene,
    canvas: Canvas,
    palette: Palette,
    cells: Cells,
    shown: Mask,
    reach: tuple[int, int],
) -> None:
    _, kinds, given, wrong = scene.points
    marks, groups = np.full(canvas.taken.shape, " "), []
    for kind in range(len(scene.classes)):
        where = canvas.holding(cells, shown & (kinds == kind))
        marks[where] = np.where(marks[where] == " ", mark_of(kind), BOTH)
        groups.append((where, palette.ink(kind)))
    groups.append((marks == BOTH, palette.both))
    if reach[0]:
        groups = [(where, _solid(ink, palette)) for where, ink in groups]
    groups.append((canvas.holding(cells, shown & wrong), palette.wrong))
    for where, ink in groups if reach[0] else ():
        _draw_blocks(canvas, where, marks, ink, reach)
    for where, ink in groups:
        canvas.put(where, marks[where], ink)
        canvas.taken |= where
    if scene.fires:  # a row on the line lies where the neuron puts it
        canvas.tint(canvas.holding(cells, shown & (given == 0)), palette.silent)
    for row in scene.marked:
        if shown[row]:
            column, level = int(cells[0][row]), int(cells[1][row])
            canvas.write(column - reach[0] - 1, level, "(", palette.ink(kinds[row]))
            canvas.write(column + reach[0] + 1, level, ")", palette.ink(kinds[row]))


def _solid(ink: Style, palette: Palette) -> Style:
    return ink if palette.shading else Style(color="color(16)", bgcolor=ink.color, bold=True)


def _draw_blocks(
    canvas: Canvas, where: Mask, marks: NDArray[np.str_], ink: Style, reach: tuple[int, int]
) -> None:
    """Without tints, a large mark is a block of its own character."""
    across, up = reach
    for row, column in zip(*map(np.ndarray.tolist, np.nonzero(where)), strict=True):
        filling = " " if ink.bgcolor else str(marks[row, column])
        for level in range(row - up, row + up + 1):
            canvas.write(column - across, level, filling * (2 * across + 1), ink)


def arrow_ink(role: str, palette: Palette) -> Style:
    inks = {"present": palette.kept, "earlier": palette.earlier, "change": palette.change}
    return inks[role]


def draw_shafts(arrows: Sequence[Arrow], canvas: Canvas, palette: Palette) -> None:
    for arrow in arrows:
        dots = DOTS["earlier"] if arrow.role == "earlier" else ""
        canvas.segment(arrow.start, arrow.end, arrow_ink(arrow.role, palette), dots)


def draw_heads(arrows: Sequence[Arrow], canvas: Canvas, palette: Palette) -> None:
    """And the labels, in whatever room is left."""
    for arrow in reversed(arrows):
        if arrow.role != "earlier":  # its head would seem to be the change's
            _draw_head(arrow, canvas, palette)
    for arrow in reversed(arrows):
        along = 1.1 if len(arrows) == 1 else 0.5
        spot = (a + (b - a) * along for a, b in zip(arrow.start, arrow.end, strict=True))
        column, row = map(round, canvas.locate(*spot))
        canvas.label(column, row, f" {arrow.label} ", arrow_ink(arrow.role, palette))


def _draw_head(arrow: Arrow, canvas: Canvas, palette: Palette) -> None:
    (x0, y0), (x1, y1) = canvas.locate(*arrow.start), canvas.locate(*arrow.end)
    is_flat = abs(x1 - x0) > 2 * abs(y1 - y0)
    head = (">" if x1 > x0 else "<") if is_flat else ("^" if y1 > y0 else "v")
    along = 0.7 if arrow.role == "change" else 1  # the new w ends at the same spot
    column, row = round(x0 + (x1 - x0) * along), round(y0 + (y1 - y0) * along)
    if 0 <= column < canvas.width and 0 <= row < canvas.height and not canvas.taken[row, column]:
        canvas.write(column, row, head, arrow_ink(arrow.role, palette))


def _point_to_line(line: Field, canvas: Canvas, palette: Palette) -> tuple[int, int]:
    field = canvas.sample(line)
    away = -np.sign(field.mean())
    pulls = (field[:, -1] - field[:, 0]).mean(), (field[-1] - field[0]).mean()
    across, up = (int(away * np.sign(p)) if 3 * abs(p) > max(map(abs, pulls)) else 0 for p in pulls)
    arrow = ("", ">", "<")[across] + ("", "^", "v")[up]
    column, row = (across + 1) * canvas.width // 2, (up + 1) * (canvas.height - 1) // 2
    if arrow:
        text = f"{arrow} line" if across < 0 else f"line {arrow}"
        canvas.label(column, row, text, palette.present)
    return across, up
