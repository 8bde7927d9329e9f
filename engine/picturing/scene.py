"""A picture of a problem, or of one update, in data coordinates."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import partial
from heapq import nlargest
from itertools import combinations
from typing import Literal, NamedTuple

import numpy as np

from engine.base.arrays import Floats, Mask
from engine.base.numbers import for_the_eye, rounded
from engine.data.dataset import HIGH, LOW, Dataset
from engine.explaining.evaluation import line_side
from engine.learning.forward import answer_rows
from engine.learning.keeping import result
from engine.learning.neuron import UNDECIDED
from engine.learning.problem import Problem
from engine.learning.run import Run
from engine.learning.scoring import wrong_rows
from engine.learning.state import State, Weights
from engine.learning.step import Step
from engine.picturing.choice import Choice
from engine.picturing.geometry import NEAR_EDGE, Axis, Boundary, Field, Spot, View, normalized
from engine.picturing.spaces import Kinds, Space
from engine.proofs.ending import Ending, conclude
from engine.proofs.margin import line_margin, widest_weights
from engine.proofs.separability import Proof

NO_CLASS = -1
EVERYWHERE = {HIGH: "all fires", LOW: "nothing fires", UNDECIDED: "all undecided"}
KEPT = {"best": "the pocket", "average": "the average"}
MOST_TAGGED, MOST_TAGS = 50, 12  # rows among which single ones are pointed out; and how many
TOUCHING = 1e-6  # of the margin: floats find its rows no more nearly
STRETCH = 0.15
ARROW_SHARE = 0.28  # of the view's height
MOST_TEST_ROWS = 2000


class Subject(NamedTuple):
    """What a picture is to show."""

    problem: Problem
    weights: Weights
    earlier: Sequence[tuple[str, Weights]] = ()  # lines with their labels, the oldest first
    kept: Weights | None = None
    choice: Choice = Choice()
    proof: Proof = Proof(None)  # its rows show that no line will do
    crossing: bool = False  # whether their classes overlap, which can be drawn
    conceals: bool = False  # whether to hide all that gives a y away
    counts: Sequence[int] = ()  # of each row's corrections, for the margin

    def with_proof(self, ending: Ending) -> "Subject":
        if "proof" not in self.choice.layers(self.problem):
            return self
        return self._replace(proof=ending.conflict, crossing=ending.cause == "no line")


def subject_at(run: Run, state: State, choice: Choice, with_proof: bool = True) -> Subject:
    """The result as it stands there. The proof is for the last step of a run that fails."""
    problem, end, layers = run.problem, run.end, choice.layers(run.problem)
    weights = result(problem, state)
    counts = run.corrections_by_row(state.step) if "margin" in layers else ()
    subject = Subject(problem, weights, (), weights if state.kept else None, choice, counts=counts)
    has_failed = end and end.state.step == state.step and end.outcome in ("cycle", "limit")
    if end and has_failed and with_proof and "proof" in layers:
        return subject.with_proof(conclude(end))
    return subject


class Points(NamedTuple):
    places: Floats  # a row for each
    kinds: Kinds
    given: Kinds  # the region that each belongs in, by what the neurons make of it
    wrong: Mask


class Curve(NamedTuple):
    field: Field  # it is drawn where this is 0
    role: Literal["present", "border", "earlier", "kept", "widest", "margin", "hidden"]
    label: str = ""


class Arrow(NamedTuple):
    start: Spot
    end: Spot
    role: Literal["present", "earlier", "change"]
    label: str


class Scene(NamedTuple):
    view: View
    title: str
    classes: Sequence[str]
    points: Points
    test: Points | None = None
    regions: Field | None = None  # a stack: each class is given where its own value is above 0
    fires: bool = False  # whether they are one output's, so that only the second is tinted
    unclaimed: str = ""  # what to call a place in no region, if there may be one
    curves: Sequence[Curve] = ()  # the topmost last
    marked: Sequence[int] = ()  # rows that prove that no line will do, or that touch the band
    proof: Sequence[tuple[Spot, Spot, int]] = ()  # segments on either side, with their kinds
    band: Field | None = None  # is above 0 within the widest margin
    tags: Sequence[tuple[int, str]] = ()  # how often some rows were corrected
    on_line: str = ""  # which side the line itself belongs to, if a row is on it
    arrows: Sequence[Arrow] = ()


def build_scene(subject: Subject, space: Space, view: View, aspect: float) -> Scene:
    problem, weights = subject.problem, subject.weights
    if subject.conceals:
        shown, test = _rows(space, Weights((0,) * len(weights)), view, None, judges=False)
        return Scene(view, "the line is hidden", space.classes, shown, test)
    layers, title, regions = subject.choice.layers(problem), space.title, space.regions(weights)
    line = space.line(weights) if space.has_line else None
    present = [Curve(line.at, "present") if line else Curve(space.border(weights), "border")]
    if line and line.is_flat:
        side = _side_of_all(problem, weights)
        title, line, present = f"no line: {EVERYWHERE[side]}", None, []
        regions = Boundary((0.0, side), band=0.5).sides
    shown, test = _rows(space, weights, view, regions, judges=not problem.wiring.has_values)
    curves = [*_other_curves(subject, space, layers)] if space.is_plane else []
    straight = line if line and not line.products else None
    if subject.kept == weights and problem.settings.keep != "last":
        title = KEPT[problem.settings.keep]
    scene = Scene(view, title, space.classes, shown, test, regions, space.fires)
    scene = scene._replace(curves=curves + present, unclaimed=_unclaimed(problem))
    if line and problem.is_perceptron and space.is_plane and len(shown.kinds) <= MOST_TAGGED:
        scene = scene._replace(on_line=line_side(problem, weights))
    if "margin" in layers and (widest := widest_weights(problem.data)):
        return _with_margin(scene, subject, space, widest)
    if subject.proof.rows:
        return _with_proof(scene, subject, space)
    if "margin" in layers:
        return scene._replace(title="not separable, so no margin")
    # On stretched axes, w would not be square to its line.
    is_to_scale = abs(view.x.span / view.y.span / aspect - 1) < STRETCH
    if straight and "update" in layers and is_to_scale and len(shown.kinds) <= MOST_TAGGED:
        return scene._replace(arrows=[*_arrow(straight, view, aspect, shown.places)])
    return scene


def _with_margin(scene: Scene, subject: Subject, space: Space, weights: Weights) -> Scene:
    line = space.boundary(weights)
    gaps = np.abs(line.at(*scene.points.places.T))
    gap, counts = float(gaps.min()), subject.counts
    edges = [Curve(line.shifted(side * gap).at, "margin") for side in (HIGH, LOW)]
    present = [curve for curve in scene.curves if curve.role == "present"]
    most = nlargest(MOST_TAGS, range(len(counts)), key=counts.__getitem__)
    return scene._replace(
        title=f"the widest margin, {rounded(line_margin(subject.problem.data, weights) or 0, 3)}",
        curves=[*edges, Curve(line.at, "widest"), *present],
        band=lambda x, y: gap - np.abs(line.at(x, y)),
        marked=np.flatnonzero(gaps <= gap * (1 + TOUCHING))[:MOST_TAGGED].tolist(),
        tags=[(row, f"{counts[row]:,}x") for row in most if counts[row]],
    )


def _side_of_all(problem: Problem, weights: Weights) -> int:
    if problem.is_perceptron:
        return problem.predictor(weights, problem.data)(0).y
    return int(answer_rows(problem, weights, problem.data).sides[0])


def _unclaimed(problem: Problem) -> str:
    wiring = problem.wiring
    if problem.settings.band and not wiring.codes:
        return "undecided"
    lacks_some = wiring.has_own_targets and len(problem.data.class_sides) < 2**wiring.outputs
    return "no class" if lacks_some and wiring.kind == "each" else ""


def _rows(
    space: Space, weights: Weights, view: View, regions: Field | None, judges: bool
) -> tuple[Points, Points | None]:
    """Those that are learned from, and the test rows."""
    problem = space.problem

    def points(drawn: Dataset, data: Dataset) -> Points:
        places, kinds = space.places(weights, drawn, view), space.kinds(drawn)
        given, wrong = np.full_like(kinds, NO_CLASS), np.zeros(len(kinds), np.bool_)
        if judges and regions and problem.is_perceptron:
            # A row that is right is on its own side. A wrong one is on the other, or undecided.
            wrong = np.frombuffer(wrong_rows(problem, weights, data), np.bool_)
            given = kinds ^ wrong
            if not problem.neuron.y_between:
                given[wrong & (regions(*places.T).max(axis=0) <= NEAR_EDGE)] = NO_CLASS
        elif judges:
            answers = answer_rows(problem, weights, data)
            by_side = np.array(data.by_side(range(len(space.classes)), NO_CLASS), np.int16)
            given, wrong = by_side[answers.sides] if regions else given, answers.wrong
        return Points(places, kinds, given, wrong)

    test = None
    if space.test and problem.data.test:
        test = Points._make(each[:MOST_TEST_ROWS] for each in points(space.test, problem.data.test))
    return points(space.data, problem.data), test


def _other_curves(subject: Subject, space: Space, layers: frozenset[str]) -> Iterator[Curve]:
    wiring = subject.problem.wiring
    for label, weights in subject.earlier if "history" in layers else ():
        if not (space.has_line and space.line(weights).is_flat):
            yield Curve(space.border(weights), "earlier", label)
    if subject.kept and subject.kept != subject.weights and any(subject.kept[:-1]):
        yield Curve(space.border(subject.kept), "kept")
    for k in range(wiring.hidden) if "hidden" in layers else ():
        yield Curve(space.boundary(wiring.split(subject.weights)[k]).at, "hidden", wiring.names[k])


def _with_proof(scene: Scene, subject: Subject, space: Space) -> Scene:
    rows, high, (places, kinds, *_) = subject.proof.rows, subject.proof.high, scene.points
    if not subject.crossing:
        return scene._replace(marked=rows)
    is_drawn = high and space.is_plane and not subject.problem.encoding.products
    is_high = {row: space.data.sides[row] in high for row in rows if is_drawn}
    pairs = ((i, j) for i, j in combinations(is_high, 2) if is_high[i] == is_high[j])
    segments = [(tuple(places[i]), tuple(places[j]), int(kinds[i])) for i, j in pairs]
    return scene._replace(title="no line can work", marked=rows, proof=segments)


def _arrow(region: Boundary, view: View, aspect: float, rows: Floats) -> Iterator[Arrow]:
    """w stands on the line where it is furthest from the rows; if there is room in view."""
    units = np.array([view.x.span / aspect, view.y.span])  # of data, in a view's height of screen
    middle, slope = np.array([view.x.middle, view.y.middle]), np.array(region.weights[:2]) * units
    way = slope / np.hypot(*slope)
    foot = -float(region.at(*middle)) / np.hypot(*slope) * way
    starts = foot + np.linspace(-aspect / 2, aspect / 2, 25)[:, None] * (-way[1], way[0])
    reach = np.array([aspect / 2, 0.5]) - 0.06
    ends = np.maximum(np.abs(starts), np.abs(starts + ARROW_SHARE * way))
    if (fits := (ends <= reach).all(axis=1)).any():
        halves = starts[fits] + ARROW_SHARE / 2 * way
        room = np.linalg.norm(halves[:, None] - (rows[:200] - middle) / units, axis=2).min(axis=1)
        merit = room.clip(0, ARROW_SHARE) - np.linalg.norm(halves, axis=1) / 50
        start = starts[fits][merit.argmax()]
        tail, head = middle + start * units, middle + (start + ARROW_SHARE * way) * units
        yield Arrow(tuple(tail), tuple(head), "present", "w")


ROLES = ("earlier", "change", "present")


class Update(NamedTuple):
    view: View  # of the arrows, which start at its origin
    arrows: list[Arrow]
    table: list[list[str]]  # headings, and a row for each weight: its name, and then `ROLES`


def picture_of_update(step: Step, aspect: float, digits: int) -> Update:
    """For a step that moves the weights of a neuron with two inputs."""
    problem, settings = step.problem, step.problem.settings
    before, after = (problem.in_notation(problem.weights(s.w)) for s in (step.before, step.after))
    change = [problem.shown(new - old) for old, new in zip(before, after, strict=True)]
    amount = problem.shown(settings.rate * Fraction(step.values["e"][0]))
    spell = partial(for_the_eye, places=digits)
    times = "" if amount in (1, -1) else f"{spell(max(amount, -amount))}*"
    added = "+ the sum" if settings.batch else f"{'+' if amount > 0 else '-'} {times}x"
    table = [["", "old", "change", "new"]]
    names = problem.worksheet.stages["w"].cells
    for name, was, by, now in zip(names, before, change, after, strict=True):
        table.append([name, spell(was), f"{'+' * (by > 0)}{spell(by)}", spell(now)])
    x0, y0, x1, y1 = normalized((*before[:2], *after[:2]))
    old, new = (x0, y0), (x1, y1)
    arrows = [
        Arrow((0, 0), old, "earlier", "old w"),
        Arrow(old, new, "change", added),
        Arrow((0, 0), new, "present", "new w"),
    ]
    arrows = [arrows[-1]._replace(label="w stays")] if old == new else arrows
    axes = (Axis("", min(0, *ends) - 0.15, max(0, *ends) + 0.15) for ends in ((x0, x1), (y0, y1)))
    drawn = [arrow for arrow in arrows if arrow.start != arrow.end]
    return Update(View(*axes).with_equal_scales(aspect), drawn, table)
