"""The plot: a scene with its title, its axes and its legend; and an update as arrows beside it."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from rich.style import Style

from engine.learning.problem import Problem
from engine.learning.state import Weights
from engine.learning.step import Step
from engine.picturing.choice import LAYERS, Choice, possible_layers
from engine.picturing.geometry import View
from engine.picturing.scene import KEPT, ROLES, Scene, Subject, build_scene, picture_of_update
from engine.picturing.spaces import Space, space_for
from engine.playback.events import Moved
from tui.drawing import scenes, styled
from tui.drawing.axes import CELL_ASPECT, Frame, frame_for
from tui.drawing.canvas import Canvas
from tui.drawing.palette import Palette, palette_for
from tui.drawing.scenes import Drawing, arrow_ink, draw_heads, draw_scene, draw_shafts
from tui.drawing.styled import Line

ZOOM, MOST_ZOOM = 1.6, 14


class Focus(NamedTuple):
    """The row that a step is about."""

    row: int
    was_wrong: bool = False


class _Drawn(NamedTuple):
    key: object
    scene: Scene
    frame: Frame
    drawing: Drawing


def subject_of(moved: Moved, choice: Choice) -> Subject:
    problem, step = moved.problem, moved.step
    subject = Subject(problem, moved.weights, kept=moved.kept, choice=choice)
    if "margin" in choice.layers(problem):
        subject = subject._replace(counts=moved.counts())
    if moved.ending and not moved.is_before:
        subject = subject.with_proof(moved.ending)
    shows_move = not (moved.is_before or moved.shows_result or subject.proof.rows)
    if step and step.moves_weights and shows_move:
        return subject._replace(earlier=(("", problem.weights(step.before.w)),))
    return subject


def focus_of(moved: Moved) -> Focus | None:
    if not moved.step or moved.shows_result:
        return None
    # A smooth output that is not yet near its target may still give the right class.
    return Focus(moved.step.row, moved.step.is_correction and not moved.problem.settings.is_smooth)


class Plotter:
    """Holds the view still, and keeps the last picture, so that most steps only move the ring."""

    space: Space  # these two are set by `aim`
    _view: View
    marks_grow = True

    def __init__(
        self, colours: int, braille: bool = False, space: Callable[[Problem], Space] = space_for
    ) -> None:
        self.braille, self.palette, self._space_for = braille, palette_for(colours), space
        self._drawn: _Drawn | None = None
        self._zoom, self._centre = 0, (0.0, 0.0)

    def aim(self, problem: Problem, lines: Sequence[Weights], holds_view: bool = False) -> None:
        """Fit the view to the data and these lines; or hold it, while the data stays inside."""
        self.space = space = self._space_for(problem)
        is_alike = space.fires or space.data.width == 2  # or its other axis may have changed
        if holds_view and space.is_plane and is_alike and self._view.contains(space.points):
            return
        self._view, self._zoom = space.view(lines), 0

    def rename(self, names: Sequence[str]) -> None:
        self._view = self._view.renamed(names)

    def zoom(self, notches: int, row: int | None) -> None:
        """In towards this row, if it can be seen; else towards the middle."""
        if not self._zoom:
            self._centre = self._view.x.middle, self._view.y.middle
            if notches > 0 and row is not None and self.space.is_plane and self._drawn:
                self._centre = tuple(self._drawn.scene.points.places[row])
        self._zoom = max(-MOST_ZOOM, min(MOST_ZOOM, self._zoom + notches))

    def draw(
        self, subject: Subject, focus: Focus | None, size: tuple[int, int], aside: str = ""
    ) -> list[Line]:
        width, height = size
        has_room = height > (11 if self.space.data.classes else 14)
        extras = subject.kept, subject.counts, self.space.test, subject.problem.wiring.hidden
        is_long = width < 60 or self.space.data.classes or any(extras)
        legend_lines = 2 if is_long and has_room else 1
        if not self.space.fires:  # every class needs its entry
            entries = [*_class_entries(self.space.classes, width, self.palette, None)]
            legend_lines = max(legend_lines, min(len(_wrapped(entries, width)), height // 4))
        key = (subject, size, self.braille, self._view, self._zoom)
        if self._drawn is None or self._drawn.key != key:
            self._drawn = _Drawn(key, *self._picture(subject, width, height - 1 - legend_lines))
        _, scene, frame, drawing = self._drawn
        ring = None
        if focus and not scene.marked:  # those have brackets of their own
            ring = drawing.ring(focus.row, scene.points, self.palette, focus.was_wrong)
        legend = _wrapped([*_legend(subject, scene, drawing, focus, self.palette, width)], width)
        # Always so many lines, so that the picture does not jump when the legend grows.
        legend = [*legend, []][:legend_lines]
        if self._zoom:
            zoom = f"zoom {ZOOM**self._zoom:.2g}x"
            aside = f"{zoom}, {aside}" if aside and width >= 60 else zoom
        title = scene.title if self._zoom and width < 60 else _title(subject, scene, drawing)
        heading = styled.heading(title, width, aside)
        return [heading, *frame.around(drawing.canvas.lines(ring)), *legend]

    def _picture(self, subject: Subject, width: int, height: int) -> tuple[Scene, Frame, Drawing]:
        view = self.space.to_scale(self._view, frame_for(self._view, width, height).aspect)
        view = view.zoomed(ZOOM**self._zoom, self._centre) if self._zoom else view
        frame = frame_for(view, width, height)
        scene = build_scene(subject, self.space, frame.view, frame.aspect)
        canvas = Canvas(frame.view, frame.width, frame.height, self.braille)
        return scene, frame, draw_scene(scene, canvas, self.palette, self.marks_grow)


def _title(subject: Subject, scene: Scene, drawing: Drawing) -> str:
    if subject.crossing or not drawing.way_to_line:
        return scene.title
    across, up = drawing.way_to_line
    side, level = ("", "right", "left")[across], ("", "above", "below")[up]
    return f"line is {level} {side}".rstrip() if up else f"line is off to the {side or 'side'}"


def _entry(mark: str, look: Style, name: str) -> Line:
    return styled.line((mark, look), (f" {name}", styled.DIM))


def _class_entries(
    names: Sequence[str], width: int, palette: Palette, paper: Style | None
) -> Iterator[Line]:
    """Each mark on this paper, or else on the tint of its region."""
    room = max(5, (width - 7) // 2 if len(names) <= 4 else width // 5)
    for kind, name in enumerate(names):
        look = (palette.paper(kind, False) if paper is None else paper) + palette.ink(kind)
        yield _entry(scenes.mark_of(kind), look, styled.shorten(name, room))


def _legend(
    subject: Subject,
    scene: Scene,
    drawing: Drawing,
    focus: Focus | None,
    palette: Palette,
    width: int,
) -> Iterator[Line]:
    """The most needed first."""
    roles = {curve.role for curve in scene.curves}

    def entry(mark: str, ink: Style, name: str) -> Line:
        return _entry(mark, palette.silent + ink, name)

    def region(shade: str, paper: Style, name: str) -> Line:
        return entry(shade, palette.shading, name) if palette.shading else entry(" ", paper, name)

    paper = None if scene.regions and not scene.fires else palette.silent
    classes = [*_class_entries(scene.classes, width, palette, paper)]
    yield from classes[::-1] if subject.problem.wiring.outputs == 1 else classes
    if subject.conceals:
        return
    if scene.band:
        yield entry(scenes.dots_of("widest", palette) or "/", palette.widest, "widest")
        mark, look = ("'", palette.margin) if palette.shading else (" ", palette.band)
        yield entry(mark, look, "margin")
        yield entry("( )", palette.both, "touches it")
        if scene.tags:
            yield entry("2x", palette.ring, "times corrected")
    if scene.fires:
        yield region(scenes.FIRES, palette.fires, "fires")
    if scene.points.wrong.any():
        yield styled.line(("wrong", palette.wrong))
    if scene.marked and not scene.band:
        yield entry("( )", palette.both, "in conflict")
        for *_, kind in scene.proof[:1]:
            yield entry("/", palette.ink(kind), "joins one class")
    elif focus and focus.was_wrong and subject.earlier:
        yield entry("[ ]", palette.wrong, "was wrong")
    kept = KEPT.get(subject.problem.settings.keep, "").removeprefix("the ")
    for role, name in {"hidden": "hidden", "earlier": "before", "kept": kept}.items():
        if role in roles:
            yield entry(scenes.dots_of(role, palette) or "/", getattr(palette, role), name)
    if scene.on_line:
        yield styled.line((f"on the line: {scene.on_line}", styled.DIM))
    if scene.test:
        yield entry(scenes.marks_for_tests(scene)[::-1], palette.earlier, "test")
    if scene.unclaimed and scene.regions:
        yield region(scenes.UNDECIDED_SHADE, palette.undecided, scene.unclaimed)
    if drawing.canvas.shows(scenes.BOTH):
        yield entry(scenes.BOTH, palette.both, "mixed" if scene.classes[2:] else "both")


def _wrapped(entries: list[Line], width: int) -> list[Line]:
    return styled.flowing((styled.line(" ", entry, " ") for entry in entries), width + 1)


def draw_layer_keys(choice: Choice, problem: Problem) -> list[Line]:
    """Those that are drawn are lit."""
    possible, drawn = possible_layers(problem), choice.layers(problem)
    line = styled.line((" layers:", styled.DIM))
    for key, name in enumerate(LAYERS, 1):
        if name in possible:
            look = styled.CURSOR if name in drawn else styled.DIM
            line += styled.line(" ", (str(key), styled.KEY), " ", (name, look), " ")
    return [line]


def draw_update(step: Step, palette: Palette, braille: bool, width: int, height: int) -> list[Line]:
    columns, rows = max(2, width - 2), max(2, height - 5)
    for digits in (4, 3, 2):
        view, arrows, table = picture_of_update(step, columns / rows / CELL_ASPECT, digits)
        widths = [max(map(len, column)) + 1 for column in zip(*table, strict=True)]
        if sum(widths) <= columns + 1:
            break
    canvas = Canvas(view, columns, rows, braille)
    canvas.tint(..., palette.silent)
    draw_shafts(arrows, canvas, palette)
    column, row = map(round, canvas.locate(0, 0))
    canvas.write(column, row, "0", palette.both)
    draw_heads(arrows, canvas, palette)
    inks = palette.both, *(arrow_ink(role, palette) for role in ROLES)
    widths[0] -= 1
    widths[0] += max(0, columns - sum(widths)) // 2
    sums = (zip(map(str.rjust, row, widths), inks, strict=True) for row in table)
    blank = (" " * max(0, columns - sum(widths)), palette.silent)
    rows_of_sums = [[(text, palette.silent + ink) for text, ink in row] for row in sums]
    body = canvas.lines() + [styled.line(*row, blank) for row in rows_of_sums]
    return [styled.heading("the update", width), *(styled.line(" ", line) for line in body)]
