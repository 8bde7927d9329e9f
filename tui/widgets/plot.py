"""The plot: a scene with its title, its axes and its legend."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from rich.style import Style

from engine.learning.problem import Problem
from engine.learning.state import Weights
from engine.picturing.choice import LAYERS, Choice, possible_layers
from engine.picturing.geometry import View
from engine.picturing.scene import KEPT, Scene, Subject, build_scene
from engine.picturing.spaces import Space, space_for
from engine.playback.events import Moved
from tui.drawing import scenes, styled
from tui.drawing.axes import Frame, frame_for
from tui.drawing.canvas import Canvas
from tui.drawing.palette import Palette, palette_for
from tui.drawing.scenes import Drawing, draw_scene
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
    if (
        step
        and step.moves_weights
        and not (moved.is_before or moved.shows_result)
        and not subject.proof.rows
    ):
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
        self,
        subject: Subject,
        focus: Focus | None,
        size: tuple[int, int],
        aside: str = "",
    ) -> list[Line]:
        width, height = size
        has_room = height > (11 if self.space.data.classes else 14)
        is_long = (
            width < 60
            or subject.kept
            or subject.counts
            or self.space.test
            or self.space.data.classes
        )
        legend_lines = 2 if (is_long or subject.problem.wiring.hidden) and has_room else 1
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
        frame = frame_for(
            view.zoomed(ZOOM**self._zoom, self._centre) if self._zoom else view, width, height
        )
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
        yield (
            entry("'", palette.margin, "margin")
            if palette.shading
            else entry(" ", palette.band, "margin")
        )
        yield entry("( )", palette.both, "touches it")
        yield from [entry("2x", palette.ring, "times corrected")] * bool(scene.tags)
    if scene.fires:
        yield region(scenes.FIRES, palette.fires, "fires")
    if scene.points.wrong.any():
        yield styled.line(("wrong", palette.wrong))
    if scene.marked and not scene.band:
        yield entry("( )", palette.both, "in conflict")
        yield from [
            entry("/", palette.ink(kind), "joins one class") for *_, kind in scene.proof[:1]
        ]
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
    lines: list[Line] = [[]]
    for entry in entries:
        if styled.length(lines[-1] + entry) + 2 > width:
            lines.append([])
        lines[-1] += styled.line("  " if lines[-1] else " ", entry)
    return lines


def draw_layers(choice: Choice, problem: Problem) -> list[Line]:
    """Their keys and names; those that are drawn are lit."""
    possible, drawn = possible_layers(problem), choice.layers(problem)
    entries = (
        styled.line(
            " ",
            (str(key), styled.KEY),
            " ",
            (name, styled.CURSOR if name in drawn else styled.DIM),
            " ",
        )
        for key, name in enumerate(LAYERS, 1)
        if name in possible
    )
    return [styled.line((" layers:", styled.DIM), *entries)]
