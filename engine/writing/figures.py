"""Figures for paper and slides: a run, a run in motion, and a sweep."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from io import BytesIO
from itertools import pairwise
from textwrap import fill
from typing import IO, Any

import matplotlib
import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator
from PIL import Image

from engine.base.cores import on_all_cores
from engine.base.jobs import stop_if_cancelled
from engine.base.numbers import brief, rounded
from engine.base.words import counted, printable
from engine.explaining.arithmetic import equation, has_short_names
from engine.learning.keeping import result
from engine.learning.run import Run
from engine.learning.scoring import count_wrong
from engine.learning.settings import Settings
from engine.learning.state import State, Until, Weights
from engine.learning.step import Step
from engine.picturing.choice import HANDFUL, Choice
from engine.picturing.geometry import Field, View
from engine.picturing.scene import (
    KEPT,
    ROLES,
    Scene,
    Subject,
    build_scene,
    picture_of_update,
    subject_at,
)
from engine.picturing.spaces import HUGE, HiddenPlane, has_hidden_plane, space_for
from engine.playback.history import Bar, History
from engine.sweeps import Sweep
from engine.writing.pictures import Captions
from engine.writing.scene_figure import (
    ARROWS,
    BLUE,
    GREY,
    INK,
    RED,
    draw_arrows,
    draw_on_axes,
    look_of,
)
from engine.writing.sweep_reports import MEASURES, histograms, mean_and_sd

MOST_LINES, SPREAD_LINES, MOST_FRAMES, CURVE_POINTS = 14, 8, 40, 200
FRAME_MS, LAST_FRAME_MS = 600, 2500
ASPECT = 1.3
SIZES = {1: (6.6, 5.9), 2: (10.5, 5.7), 3: (13.5, 4.7)}  # in inches, for so many panels
SLIDE = (9.6, 5.4)  # of an animation with one panel, which has its legend beside it
PAPER_ROOM = 2.6  # times the data's span; paper cannot point to a line that is out of view
GIF_WIDTH = 1280  # pixels at least: enough for a slide
LONGEST_ENTRY = 24  # characters; a longer one in a legend is alone in its length
FOR_OTHER_SCRIPTS = ("Noto Sans CJK JP", "Hiragino Sans", "Yu Gothic", "Noto Sans Devanagari")


@contextmanager
def _style() -> Iterator[None]:
    installed = {font.name for font in fontManager.ttflist}
    settings: Any = {
        "font.family": ["DejaVu Sans", *(name for name in FOR_OTHER_SCRIPTS if name in installed)],
        "text.parse_math": False,  # users' names stay text
        "pdf.fonttype": 42,  # TrueType; publishers refuse Type 3
        "svg.fonttype": "none",
        "svg.hashsalt": "perceptron",
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.titlelocation": "left",
        "legend.frameon": False,
    }
    with warnings.catch_warnings(), matplotlib.rc_context():
        warnings.simplefilter("ignore")  # about glyphs that no font has
        matplotlib.rcdefaults()
        matplotlib.rcParams.update(settings)
        yield


def _spread(last: int, most: int) -> list[int]:
    """Numbers from 1 to `last`. Lines move most at first, so the early ones are closer."""
    if last <= most:
        return list(range(1, last + 1))
    return sorted({round(1 + (last - 1) * (n / (most - 1)) ** 2) for n in range(most)})


class _RunFigure:
    def __init__(self, run: Run, at: int, choice: Choice, captions: Captions, moves: bool) -> None:
        """One that `moves` is for an animation."""
        problem, self._run, self._captions = run.problem, run, captions
        self._problem, self._history, self.last = problem, History(run), run.state(Until(at))
        space = self._space = space_for(problem)
        self._names_inputs = has_short_names(problem) and not (
            space.is_standardized or captions.axes
        )
        if not space.is_plane:
            choice = choice._replace(show=choice.show | {"curve"})
        is_crowded = self._counter[1] > MOST_LINES or len(problem.rows) > HANDFUL
        is_wanted = moves or choice.show & {"history", "update"}
        if (is_crowded or "margin" in choice.show) and not is_wanted:
            choice = choice._replace(hide=choice.hide | {"history"})
        self._choice, self._layers = choice, choice.layers(problem)
        if "update" in self._layers and not moves:
            self.last = self._history.last_update(self.last.step).after
        weights = result(problem, self.last)
        lines = self._history.opening_lines() if "history" in self._layers else ()
        has_angles = bool(self._layers & {"update", "margin"})
        view = space.to_scale(space.view([weights, *lines], PAPER_ROOM), ASPECT, has_angles)
        self._panels, self._moves = [(space, view.renamed(captions.axes))], moves
        if "hidden" in self._layers and has_hidden_plane(problem):
            self._panels.append((hidden := HiddenPlane(problem), hidden.view([weights])))
        self._bars = self._history.bars(self.last, CURVE_POINTS) if "curve" in self._layers else ()

    def _changes(self, most: int) -> list[tuple[int, State]]:
        """The states after some of the updates, each with its number."""
        field, count = self._counter
        return [(n, self._run.state(Until(**{field: n}))) for n in _spread(count, most)]

    @property
    def _counter(self) -> tuple[str, int]:
        """What updates are counted in, and how many there are."""
        settings, last = self._problem.settings, self.last
        if settings.batch or (settings.learns_from_every_row and last.step > MOST_LINES):
            return "epoch", self._problem.epochs_done(last)
        return (
            ("step", last.step)
            if settings.learns_from_every_row
            else ("corrections", last.corrections)
        )

    def _earlier_lines(self) -> list[tuple[str, Weights]]:
        """Lines that coincide share a label."""
        most = MOST_LINES if self._counter[1] <= MOST_LINES else SPREAD_LINES + 1
        lines: dict[object, tuple[list[str], Weights]] = {}
        for number, state in self._changes(most) if "history" in self._layers else ():
            weights = self._problem.weights(state.w)
            if state.w != self.last.w or state.kept:
                shape = self._space.line(weights).weights if self._space.has_line else (number, 1)
                *_, last = filter(None, (1, *shape))
                key = tuple(round(value / last, 9) for value in shape)
                lines.setdefault(key, ([], weights))[0].append(f"{number:,}")
        return [(", ".join(numbers), weights) for numbers, weights in lines.values()]

    def still(self) -> Figure:
        if "update" in self._layers:
            return self._of_update(self.last, self._history.state(self.last.step - 1))
        return self._draw(self.last, self._earlier_lines(), None)

    def _of_update(self, state: State, before: State) -> Figure:
        is_one_step = "update" in self._layers or self._counter[0] != "epoch"
        step = self._history.step(state.step) if is_one_step else None
        return self._draw(state, [("", self._problem.weights(before.w))], step)

    def _draw(
        self, state: State, earlier: Sequence[tuple[str, Weights]], step: Step | None
    ) -> Figure:
        stop_if_cancelled()
        problem, layers = self._problem, self._layers
        subject = subject_at(self._run, state, self._choice, self._space.is_plane and not step)
        # While it moves, the picture is of the line that learns, with the result beside it.
        if is_moving := bool(earlier and not earlier[0][0]):
            subject = subject._replace(weights=problem.weights(state.w))
        if not subject.proof.rows or "history" in self._choice.show:
            subject = subject._replace(earlier=earlier)
        count = len(self._panels) + ("update" in layers) + bool(self._bars)
        is_slide = self._moves and count == 1
        # Frames are laid out by hand, so that the axes hold still while the legend changes.
        layout: Any = None if self._moves else "constrained"
        figure = Figure(figsize=SLIDE if is_slide else SIZES[count], layout=layout)
        row_of_axes = figure.subplots(1, count, squeeze=False)[0]
        scenes = [build_scene(subject, space, view, ASPECT) for space, view in self._panels]
        entries = []
        for axes, scene in zip(row_of_axes, scenes, strict=False):
            entries.append(draw_on_axes(axes, scene, step.row if step else None))
            if count > 1 or ("margin" in layers and not scene.band):
                axes.set_title(scene.title, size=10, color=GREY)
        for axes in row_of_axes:
            axes.set_box_aspect(1 / ASPECT)
        if "update" in layers:
            _draw_update(row_of_axes[1], step)
        if self._bars:
            bars = [bar for bar in self._bars if bar.last_epoch <= state.epoch]
            _draw_curve(row_of_axes[-1], bars, self._bars, problem.settings)
        _put_title(figure, self._captions, self._title(state, subject.weights, is_moving))
        _put_legend(figure, self._with_lines(entries[0], subject, scenes[0]), beside=is_slide)
        return figure

    def _with_lines(self, entries: list[Any], subject: Subject, scene: Scene) -> list[Any]:
        """The legend's entries, and those for lines that only the run can name."""
        problem, unit = self._problem, self._counter[0].removesuffix("s")
        label, remarks = "border", [f"on the line, {scene.on_line}"] if scene.on_line else []
        if problem.wiring.has_values:
            label = "output" if self._space.is_plane else "y = t"
        elif self._space.has_equation:
            label, names = self._equation(subject.weights), [axis.name for axis in scene.view]
            if self._space.is_plane and not self._names_inputs and not names[0].startswith("x1"):
                remarks.append(
                    "x1 is across, x2 up" if problem.given.width == 2 else "x1 is across"
                )
        if {curve.role for curve in scene.curves} & {"present", "border"}:
            entries.append(Line2D([], [], color=INK, lw=2.2, label=label))
        if any(c.role == "earlier" and _is_in_view(c.field, scene.view) for c in scene.curves):
            label = f"the line after {unit} n" if subject.earlier[0][0] else "the line before"
            entries.append(Line2D([], [], color=GREY, lw=1.1, label=label))
        return entries + [Line2D([], [], ls="", label=remark) for remark in remarks]

    def _equation(self, weights: Weights) -> str:
        """In the units of the axes."""
        problem = self._problem
        is_as_drawn = self._space.is_standardized or not problem.settings.standardize
        line = weights if is_as_drawn else problem.encoding.in_original_units(weights)
        return printable(equation(problem, line, partial(brief, width=7), 3, self._names_inputs))

    def _title(self, state: State, weights: Weights, is_moving: bool) -> str:
        problem, end = self._problem, self._run.end
        place = f"step {state.step:,}, epoch {state.epoch:,}"
        if end and state.step == end.state.step:
            verbs = {"cycle": "cycles", "limit": "stopped", "overflow": "overflowed"}
            place = f"{verbs.get(end.outcome, end.outcome)} in epoch {state.epoch:,}"
        kept = f" ({KEPT[problem.settings.keep]})" if state.kept and not is_moving else ""
        wrong = f"{count_wrong(problem, weights):,} of {len(problem.rows):,} wrong{kept}"
        effort = counted(state.corrections, "correction")
        if problem.settings.is_smooth:
            effort = f"loss {rounded(state.loss, 3)} in this epoch"
        return f"{printable(problem.data.name)}: {place}\n{effort}; {wrong}"

    def frames(self) -> list[Callable[[], Figure]]:
        states = [self._run.trainer.start, *(state for _, state in self._changes(MOST_FRAMES))]
        moves = (partial(self._of_update, state, before) for before, state in pairwise(states))
        first, last = (partial(self._draw, state, [], None) for state in (states[0], self.last))
        return [first, *moves, last]


def _is_in_view(field: Field, view: View) -> bool:
    values = field(*np.meshgrid(*(np.linspace(axis.low, axis.high, 40) for axis in view)))
    return bool(values.min() < 0 < values.max())


def _put_title(figure: Figure, captions: Captions, usual: str, **place: float) -> None:
    title = usual if captions.title is None else printable(captions.title)
    size = 12 if captions.title is None else 15
    lines = (fill(line, int(figure.get_figwidth() * 115 / size)) for line in title.splitlines())
    figure.suptitle("\n".join(lines), x=0.02, ha="left", size=size, **place)


def _put_legend(figure: Figure, entries: list[Any], beside: bool = False) -> None:
    longest = max(len(entry.get_label()) for entry in entries)
    fitting = int(figure.get_figwidth() * 14) // (longest + 6) + (longest > LONGEST_ENTRY)
    look: Any = {"loc": "outside lower center", "ncols": max(1, min(6, fitting)), "fontsize": 9}
    if beside:
        look = {"loc": "upper left", "bbox_to_anchor": (0.65, 0.87), "ncols": 1, "fontsize": 11}
    legend = figure.legend(entries, [" "] * len(entries), **look)
    for text, entry in zip(legend.get_texts(), entries, strict=True):
        text.set_text(entry.get_label())  # given sooner, a name that starts with _ is dropped


def _draw_update(axes: Any, step: Step | None) -> None:
    axes.set_axis_off()
    if not (step and step.moves_weights):
        return
    view, arrows, table = picture_of_update(step, ASPECT / 0.7, 4)
    plane = axes.inset_axes((0, 0.3, 1, 0.7), aspect=1)
    plane.set(xlim=(view.x.low, view.x.high), ylim=(view.y.low, view.y.high))
    plane.set_axis_off()
    for rule in (plane.axhline, plane.axvline):
        rule(0, color="#cccccc", lw=0.8)
    draw_arrows(plane, arrows)
    title = "the update" if arrows else "the update: only the offset moves"
    axes.set_title(title, size=10, color=GREY)
    sums = axes.table(table, cellLoc="right", edges="open", bbox=(0.1, 0, 0.7, 0.28))
    sums.auto_set_font_size(False)
    for (_, column), cell in sums.get_celld().items():
        cell.set_text_props(color=ARROWS[ROLES[column - 1]] if column else INK, size=11)


def _draw_curve(axes: Any, bars: Sequence[Bar], whole: Sequence[Bar], settings: Settings) -> None:
    epochs, marker = [bar.last_epoch for bar in bars], "o" if len(whole) <= 30 else ""
    label = settings.effort
    if whole[0].last_epoch > 1 and not settings.has_loss:  # each point stands for several epochs
        label += f" (mean of {whole[0].last_epoch:,})"
    series = [("loss" if settings.has_loss else "corrections", BLUE, label)]
    if not settings.is_smooth:  # a count of rows would dwarf its loss
        series.append(("wrong", RED, "rows wrong"))
    for name, colour, label in series:
        values = [min(getattr(bar, name), HUGE) for bar in bars]
        axes.plot(epochs, values, color=colour, marker=marker, ms=4, lw=1.5, label=label)
    top = min(max(getattr(bar, name) for bar in whole for name, *_ in series) or 1, HUGE)
    axes.set(xlabel="epoch", xlim=(0.5, whole[-1].last_epoch + 0.5), ylim=(-0.02 * top, 1.2 * top))
    axes.xaxis.set_major_locator(MaxNLocator(7, integer=True, min_n_ticks=1))
    axes.legend(loc="upper right", ncols=2, fontsize=9)


def save_run(
    run: Run,
    at: int,
    kind: str,
    file: IO[bytes],
    choice: Choice,
    captions: Captions,
    may_fork: bool = False,
) -> None:
    """The run as far as this step, which has been scanned."""
    with _style():
        drawing = _RunFigure(run, at, choice, captions, moves=kind == "gif")
        if kind != "gif":
            _save(drawing.still(), kind, file)
            return
        frames = drawing.frames()
        first, *others = on_all_cores(_as_image, frames) if may_fork else map(_as_image, frames)
        durations = [FRAME_MS] * len(others) + [LAST_FRAME_MS]
        first.save(file, "gif", save_all=True, append_images=others, duration=durations, loop=0)


def _as_image(draw: Callable[[], Figure]) -> Image.Image:
    figure = draw()
    figure.set_dpi(max(100, GIF_WIDTH / figure.get_figwidth()))
    right, bottom = (0.64, 0.11) if len(figure.axes) == 1 else (0.97, 0.2)
    figure.subplots_adjust(0.7 / figure.get_figwidth(), bottom, right, top=0.82)
    pixels, size = FigureCanvasAgg(figure).print_to_buffer()  # type: ignore[no-untyped-call]
    image = Image.frombytes("RGBA", size, pixels).convert("RGB")
    return image.quantize(96, Image.Quantize.FASTOCTREE)


def _save(figure: Figure, kind: str, file: IO[bytes]) -> None:
    # In memory first: the PDF writer fails in its own clean-up if the disk is full.
    figure.savefig(whole := BytesIO(), format=kind, dpi=160, facecolor="white")
    file.write(whole.getvalue())


def save_sweep_curves(sweep: Sweep, kind: str, file: IO[bytes], captions: Captions) -> None:
    """The first run of each group, by epoch."""
    groups = sweep.begun
    has_loss = all(group.settings.has_loss for group in groups)
    measure = "loss" if has_loss else "corrections"
    name = groups[0].settings.effort if has_loss else measure
    if any(group.settings.keep != "last" for group in groups):  # it changes only the result
        has_loss, measure, name = False, "wrong", "rows wrong"
    with _style():
        figure = Figure(figsize=(8, 5), layout="constrained")
        axes, entries, tops = figure.subplots(), [], []
        for place, group in enumerate(groups):
            run = Run(group.problem(group.settings.seed), with_twin=False)
            end = run.finish()
            bars = History(run).bars(end.state, CURVE_POINTS)
            values = [min(getattr(bar, measure), HUGE**0.5) for bar in bars]
            colour, shape = look_of(place)
            label = printable(group.label) + (" (diverged)" if end.outcome == "diverged" else "")
            epochs = [bar.last_epoch for bar in bars]
            look: Any = {
                "color": colour,
                "marker": shape,
                "ms": 4,
                "markevery": 1 + len(bars) // 25,
            }
            entries += axes.plot(epochs, values, label=label, **look)
            tops += values
        # On a plain scale, one run that blows up would flatten all the others.
        scale = "log" if has_loss and max(tops) > 100 * min(tops) > 0 else "linear"
        across, up = map(printable, captions.axes or ("epoch", name))
        axes.set(xlabel=across, ylabel=up, yscale=scale)
        axes.xaxis.set_major_locator(MaxNLocator(7, integer=True, min_n_ticks=1))
        if scale == "log":  # its usual labels are mathematics, which is off
            axes.yaxis.set_major_formatter("{x:g}")
            axes.yaxis.set_minor_formatter("")
        _put_title(figure, captions, f"{printable(groups[0].source.name)}: {name} by epoch")
        _put_legend(figure, entries)
        _save(figure, kind, file)


def save_sweep(sweep: Sweep, kind: str, file: IO[bytes], captions: Captions) -> None:
    """A histogram for each group."""
    groups, measure = sweep.begun, sweep.measure
    low, _, width, counts = histograms(groups, measure, 40)
    edges = float(low) + float(width) * (np.arange(len(counts[0]) + 1) - 0.5 * (width == 1))
    spare, top = (edges[-1] - edges[0]) / 30, 1.05 * max(1, *map(max, counts))
    across, up = map(printable, captions.axes or (MEASURES[measure], "runs"))
    height = 1.8 + (1.3 if len(groups) <= 20 else 0.8) * len(groups)
    with _style():
        # Laid out and scaled by hand: shared axes take time in the square of their number.
        figure = Figure(figsize=(6.6, height))
        figure.subplots_adjust(0.13, 0.6 / height, 0.97, 1 - 0.7 / height, hspace=0.5)
        rows = figure.subplots(len(groups), squeeze=False)[:, 0]
        for axes, group, own in zip(rows, groups, counts, strict=True):
            axes.stairs(own, edges, fill=True, color=BLUE)
            axes.set(xlim=(edges[0] - spare, edges[-1] + spare), ylim=(0, top), ylabel=up)
            axes.locator_params(integer=measure != "test_error", nbins=6, min_n_ticks=1, axis="x")
            axes.locator_params(integer=True, nbins=3, axis="y")
            axes.tick_params(labelbottom=axes is rows[-1])
            if spread := group.spread(measure):
                axes.axvline(float(spread.mean), color=INK, lw=1.2, ls="--")
                about = f"{counted(len(group.trials), 'run')}; dashed, the mean "
                label = f"{printable(group.label)}: " if group.varied else ""
                mean = mean_and_sd(spread).replace("(", "(sd ")
                axes.set_title(label + about + mean, size=10, y=1)
        rows[-1].set_xlabel(across)
        title = f"{printable(groups[0].source.name)}: {MEASURES[measure]} in each run"
        _put_title(figure, captions, title, y=1 - 0.1 / height)
        _save(figure, kind, file)
