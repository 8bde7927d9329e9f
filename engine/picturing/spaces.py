"""What a picture's two axes stand for, and so where rows, regions and borders lie in it."""

import re
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property, lru_cache
from math import floor, log10, prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.base.arrays import Floats
from engine.base.numbers import Number
from engine.data.dataset import Dataset
from engine.learning.forward import Answers, answer_points
from engine.learning.problem import Problem
from engine.learning.settings import Settings
from engine.learning.state import Weights
from engine.picturing.geometry import Axis, Boundary, Field, View, nearest_spot, normalized

HUGE = 1e300  # sums of a few such are still floats


def bounded(values: Any) -> Floats:
    """As floats that can be drawn, even from a run that has diverged."""
    values = np.asarray(values).clip(-HUGE, HUGE).astype(np.float64)
    return np.where(np.isnan(values), 0.0, values)


@lru_cache(maxsize=4)
def turning_net(settings: Settings) -> Number:
    """The net from which an output counts as firing."""
    if not settings.is_smooth:
        return settings.turning_point
    nets = np.arange(-1000, 1001) / 1000
    outputs = settings.activations[1].of_array(nets)
    return float(np.interp(0 if settings.bipolar else 0.5, outputs, nets))


def leads(problem: Problem, weights: Weights, nets: Floats) -> Floats:
    """From a stack of the outputs' nets, how far each class leads. Its region is where it does."""
    wiring, settings = problem.wiring, problem.settings
    neurons = wiring.split(weights)[wiring.hidden :]
    if wiring.codes:
        return _over_rivals(neurons, nets, -1 if settings.tie == "last" else 1)
    nets = nets - float(turning_net(settings))
    if not wiring.has_own_targets:
        return np.concatenate([-nets, nets])
    for k, (*w, bias) in enumerate(neurons):
        if not any(w):  # it decides alike everywhere, by the tie rule if need be
            nets[k] = HUGE * problem.neuron.decide(bias)
    # A class of several targets is given where every output is on its own side.
    wanted = np.array([problem.targets[side] for side in problem.data.class_sides])
    least = np.array([(nets.T * sides).T.min(axis=0) for sides in wanted])
    return np.asarray(least - bounded(settings.band or 0))


def _over_rivals(neurons: list[Any], nets: Floats, way: int) -> Floats:
    # Equal neurons tie everywhere, so the one that wins ties stands for them all.
    winners = {tuple(own): k for k, own in [*enumerate(neurons)][::-way]}.values()
    result = np.full_like(nets, -1.0)
    for k in winners:
        rivals = [other for other in winners if other != k]
        result[k] = nets[k] - nets[rivals].max(axis=0) if rivals else 1
    return result


Kinds = NDArray[np.int16]  # each is a class's place among all
ORDINARY_DIGITS = 9  # data beyond 1e9, or below 1e-9, is drawn in units of a power of ten
ROOMY_ROWS = 16
MOST_ROOM = 1.9  # times the data's span, so that the data fills over half of each axis
UNIT = r"(?i)(?:mm|cm|kg|[_ (][a-z%]{1,3})\)?$"  # at the end of an input's name
UPRIGHT = Boundary((1.0, 0.0))


class Space:
    """The plane of two inputs, or the number line of one."""

    is_plane = True  # the weights move no row, so the lines of other weights fit the same picture

    def __init__(self, problem: Problem) -> None:
        self.problem, encoding, wiring = problem, problem.encoding, problem.wiring
        # A curved boundary is drawn over the inputs as they were given.
        self._products = encoding.products if self.is_plane else ()
        self.data, self.test = problem.data, problem.data.test
        if self._products:
            self.data, test = encoding.recode(problem.given), problem.given.test
            self.test = test and encoding.recode(test)
        self.points, self._power = _points(self.data)
        self.is_standardized = bool(encoding.scales) and not self._products
        self.fires = wiring.outputs == 1 and not wiring.has_own_targets  # one output, two classes
        self.has_line = self.fires and not wiring.hidden
        self.turn = turning_net(problem.settings)
        self.has_equation = self.has_line and self.turn == problem.settings.turning_point
        self.boundary = lru_cache(maxsize=1)(self._boundary)

    @property
    def title(self) -> str:
        if self.has_line:
            return "boundary" if self.data.width == 2 else "number line"
        return "where it fires" if self.fires else "regions"

    @property
    def classes(self) -> Sequence[str]:
        coded = self.problem.settings.coded
        return self.data.classes or [f"t={coded(side)}" for side in self.data.class_sides]

    def kinds(self, data: Dataset) -> Kinds:
        return _kinds(data)

    def places(self, weights: Weights, data: Dataset, view: View) -> Floats:
        """A row of x and y for each row of data."""
        rows = self._in_units(data)
        return rows if rows.shape[1] == 2 else np.column_stack([rows, self.kinds(data)])

    def regions(self, weights: Weights) -> Field | None:
        """A stack with a value for each class, which is above 0 where that class is given."""
        if self.has_line:
            return self.line(weights).sides
        return lambda x, y: leads(self.problem, weights, self._nets_at(weights, x, y))

    def border(self, weights: Weights) -> Field:
        """Is 0 wherever the class changes."""
        if self.has_line:
            return self.line(weights).at
        if self.problem.wiring.has_own_targets:  # each output has a border of its own
            return lambda x, y: self._nets_at(weights, x, y) - float(self.turn)
        # The other classes' outlines hold the first one's.
        return lambda x, y: leads(self.problem, weights, self._nets_at(weights, x, y))[1:]

    def line(self, weights: Weights) -> Boundary:
        """A lone neuron's, as it is drawn."""
        return self.boundary(weights, self.turn)

    def _boundary(self, weights: Sequence[Number], at_net: Number = 0) -> Boundary:
        """Of a neuron that sees the inputs. Scaled so that no float overflows."""
        *w, bias = self._terms(weights)
        *scaled, band = normalized([*w, bias - Fraction(at_net), self.problem.settings.band or 0])
        return Boundary(tuple(scaled), self._products, band)

    def _terms(self, weights: Sequence[Number]) -> list[Fraction]:
        """A neuron's weights for inputs in the picture's units."""
        unit = Fraction(10) ** self._power
        exact = self.problem.encoding.in_original_units(weights) if self._products else weights
        degrees = [1] * self.data.width + [len(product) for product in self._products] + [0]
        pairs = zip(exact, degrees, strict=True)
        return [Fraction(w) * unit**n if self._power else Fraction(w) for w, n in pairs]

    def _in_units(self, data: Dataset) -> Floats:
        points, power = _points(data)
        shift = np.clip(power - self._power, -300, 100)
        return np.asarray(points * 10.0**shift) if shift else points

    def _answers(self, weights: Weights, columns: Floats) -> Answers:
        """For inputs in the picture's units, with a line for each input."""
        problem, wiring = self.problem, self.problem.wiring
        if self._products:
            products = (prod(columns[i] for i in each) for each in self._products)
            columns = np.array([*columns, *products])
        if self._products or self._power:
            neurons, first_layer = wiring.split(weights), wiring.hidden or wiring.outputs
            terms = [term for own in neurons[:first_layer] for term in self._terms(own)]
            # Where only the largest net counts, any scale will do, so none need overflow.
            is_scaled = wiring.codes and not wiring.hidden
            first = normalized(terms) if is_scaled else terms
            weights = Weights((*first, *weights[len(terms) :]))
        return answer_points(problem, Weights(tuple(bounded(weights))), columns)

    def _nets(self, weights: Weights, columns: Floats) -> Floats:
        return bounded(self._answers(weights, columns).nets[self.problem.wiring.hidden :])

    def _nets_at(self, weights: Weights, x: Any, y: Any) -> Floats:
        plane = np.array(np.broadcast_arrays(x, y))
        nets = self._nets(weights, plane.reshape(2, -1)[: self.data.width])
        return nets.reshape(-1, *plane.shape[1:])

    def axis_name(self, name: str) -> str:
        remarks = ["standardized"] if self.is_standardized else []
        remarks += [f"in 1e{self._power}"] if self._power else []
        return f"{name} ({', '.join(remarks)})" if remarks else name

    def view(self, lines: Sequence[Weights], room: float = MOST_ROOM) -> View:
        """Room for the data, and for those of these lines that are near, so that it holds still."""
        rows = np.vstack([self.points, self._in_units(self.test)]) if self.test else self.points
        low, high, spans, padding = _extent(rows)
        box = low - padding / 2, high + padding / 2
        low, high = low - padding, high + padding
        for line in map(self.line, lines) if self.has_line and not self._products else ():
            if not line.is_flat and (spot := nearest_spot(line, *box, spans)) is not None:
                wider = np.minimum(low, spot - padding / 2), np.maximum(high, spot + padding / 2)
                if (wider[1] - wider[0] <= room * spans).all():
                    low, high = wider
        names = map(self.axis_name, self.data.inputs)
        x, *others = map(Axis, names, low.tolist(), high.tolist())
        return View(x, others[0] if others else self._target_axis())

    def _target_axis(self) -> Axis:
        names = self.classes
        if self.fires:
            names = [str(self.problem.settings.coded(side)) for side in self.data.class_sides]
        return Axis("t", -0.8, len(names) - 0.2, tuple(enumerate(names)))

    def to_scale(self, view: View, aspect: float, always: bool = False) -> View:
        """With both inputs to one scale, if they share a unit and the data stays large."""
        if not self._shares_unit:
            return view
        equal, spans = view.with_equal_scales(aspect), _extent(self.points)[2]
        pairs = zip(view, equal, spans, strict=True)
        is_large = all(b.span <= min(MOST_ROOM * span, 1.35 * a.span) for a, b, span in pairs)
        return equal if is_large or always else view

    @cached_property
    def _shares_unit(self) -> bool:
        if not self.is_plane or self.data.width != 2:
            return False
        units = {"".join(re.findall(UNIT, name)) for name in self.data.inputs}
        return self.is_standardized or len(units) == 1


class Distances(Space):
    """With more inputs, each row by its distance from a lone neuron's line."""

    is_plane = False

    @property
    def title(self) -> str:
        return "distance from the line"

    def places(self, weights: Weights, data: Dataset, view: View) -> Floats:
        # A row beyond the view stays at its edge, on its own side.
        across = self._across(weights, data).clip(0.98 * view.x.low, 0.98 * view.x.high)
        return np.column_stack([across, -np.linspace(1, len(self.points), len(across))])

    def _across(self, weights: Weights, data: Dataset) -> Floats:
        return super().line(weights).distances(self._in_units(data))

    def line(self, weights: Weights) -> Boundary:
        line = super().line(weights)
        return Boundary((float(not line.is_flat), 0.0), (), line.band / line.slope)

    def view(self, lines: Sequence[Weights], room: float = MOST_ROOM) -> View:
        sample = self.points[:: 1 + len(self.points) // 1000]
        planes = [each for each in map(super().line, lines) if not each.is_flat]
        reaches = [np.abs(each.distances(sample)).max() for each in planes[-5:]]
        reach = 1.15 * float(np.median(reaches) if reaches else np.abs(sample).max()) or 1.0
        return View(Axis(self.axis_name("distance"), -reach, reach), self._row_axis())

    def _row_axis(self) -> Axis:
        count = len(self.points)
        ends = ((-1.0, "1"), (-float(count), f"{count}"))
        return Axis("row", -count - 0.5 - count / 30, -0.5 + count / 30, ends)


class Leads(Distances):
    """With more inputs and neurons, each row by how far its class leads, or by one output's net."""

    @property
    def title(self) -> str:
        return "how strongly it fires" if self.fires else "how far its class leads"

    def _across(self, weights: Weights, data: Dataset) -> Floats:
        def lead(rows: Dataset) -> Any:
            every = leads(self.problem, weights, self._nets(weights, self._in_units(rows).T))
            return every[1 if self.fires else self.kinds(rows), np.arange(len(rows.rows))]

        own = lead(self.data)
        return np.asarray((own if data is self.data else lead(data)) / (np.abs(own).max() or 1))

    def regions(self, weights: Weights) -> Field | None:
        return UPRIGHT.sides if self.fires else None

    def border(self, weights: Weights) -> Field:
        return UPRIGHT.at

    def view(self, lines: Sequence[Weights], room: float = MOST_ROOM) -> View:
        name = f"{'net' if self.fires else 'lead'} / largest"
        return View(Axis(name, -1.15, 1.15), self._row_axis())


class HiddenPlane(Space):
    """Each row by what two hidden neurons make of it. There the outputs' borders are straight."""

    is_plane, title = False, "the hidden plane"

    def places(self, weights: Weights, data: Dataset, view: View | None = None) -> Floats:
        return bounded(self._answers(weights, self._in_units(data).T).outputs[:2].T)

    def _nets_at(self, weights: Weights, x: Any, y: Any) -> Floats:
        outputs = self.problem.wiring.split(bounded(weights).tolist())[2:]
        with np.errstate(all="ignore"):
            return bounded([Boundary(tuple(own)).at(x, y) for own in outputs])

    def view(self, lines: Sequence[Weights], room: float = MOST_ROOM) -> View:
        least = self.problem.settings.activations[0].low
        corners = np.array([[least or 0.0] * 2, [1.0, 1.0]])
        if least is None:  # the activation has no bounds
            corners = np.vstack([corners, *(self.places(each, self.data) for each in lines)])
        low, high, spans, _ = _extent(corners)
        return View(*map(Axis, ("h1", "h2"), low - spans / 6, high + spans / 6))


class OutputsAndTargets(Space):
    """Values to reach: each output against its target, with the line on which they are equal."""

    is_plane, title = False, "outputs and targets"

    @property
    def classes(self) -> Sequence[str]:
        wiring = self.problem.wiring
        return wiring.names[wiring.hidden :] if wiring.outputs > 1 else ["rows"]

    def kinds(self, data: Dataset) -> Kinds:
        return np.arange(len(self.classes), dtype=np.int16).repeat(len(data.rows))

    def _targets(self, data: Dataset) -> Floats:
        """Of every row for the first output, then for the next."""
        by_side = bounded(self.problem.wiring.targets(data, self.problem.settings))
        return np.asarray(by_side[data.side_array].T.ravel())

    def _outputs(self, weights: Weights, columns: Floats) -> Floats:
        return bounded(self._answers(weights, columns).outputs[self.problem.wiring.hidden :])

    def places(self, weights: Weights, data: Dataset, view: View) -> Floats:
        outputs, spare = self._outputs(weights, self._in_units(data).T).ravel(), view.y.span / 100
        shown = outputs.clip(view.y.low + spare, view.y.high - spare)
        return np.column_stack([self._targets(data), shown])

    def regions(self, weights: Weights) -> None:
        return None

    def border(self, weights: Weights) -> Field:
        return Boundary((1.0, -1.0, 0.0)).at

    def _target_axis(self) -> Axis:
        low, high, _, padding = map(float, _extent(self._targets(self.data)))
        return Axis("t", low - padding, high + padding)

    def view(self, lines: Sequence[Weights], room: float = MOST_ROOM) -> View:
        targets = self._target_axis()
        return View(targets, targets._replace(name="y"))


class FittedCurve(OutputsAndTargets):
    """One value to reach from one input: the targets, and the output as a curve among them."""

    is_plane, title, view = True, "the fit", Space.view

    def places(self, weights: Weights, data: Dataset, view: View) -> Floats:
        return np.column_stack([self._in_units(data), self._targets(data)])

    def border(self, weights: Weights) -> Field:
        return lambda x, y: self._outputs(weights, x.reshape(1, -1)).reshape(x.shape) - y


def space_for(problem: Problem) -> Space:
    wiring, width = problem.wiring, problem.given.width
    if problem.wiring.has_values:
        return FittedCurve(problem) if width == wiring.outputs == 1 else OutputsAndTargets(problem)
    if width <= 2:
        return Space(problem)
    return Distances(problem) if wiring.is_lone else Leads(problem)


def has_hidden_plane(problem: Problem) -> bool:
    return problem.wiring.hidden == 2 and not problem.wiring.has_values


def _extent(rows: Floats) -> tuple[Floats, Floats, Floats, Floats]:
    """Each column's least and greatest, a span that is never 0, and the room to leave around."""
    low, high = rows.min(axis=0), rows.max(axis=0)
    spans = np.where(high - low > 1e-12 * np.abs(high), high - low, np.maximum(np.abs(high), 1))
    return low, high, spans, spans * (0.22 if len(rows) <= ROOMY_ROWS else 0.06)


@lru_cache(maxsize=4)
def _kinds(data: Dataset) -> Kinds:
    by_side = np.array(data.by_side(range(len(data.class_sides)), 0), np.int16)
    return np.asarray(by_side.take(data.side_array))


@lru_cache(maxsize=4)
def _points(data: Dataset) -> tuple[Floats, int]:
    """The rows as floats, and the power of ten that they are in units of."""
    largest = float(np.abs(data.array).max())
    if 10**-ORDINARY_DIGITS < largest < 10**ORDINARY_DIGITS or not any(map(any, data.rows)):
        return data.array, 0
    digits = floor(log10(data.largest))
    points = np.array([[x / 10**digits for x in row] for row in data.rows])
    return points, digits - data.places
