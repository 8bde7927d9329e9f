"""Data and settings together: all that determines a run. It never changes.

An exact problem scales every typed decimal to a whole number once, so that the loop adds and
compares plain ints. With inputs at 10**p, weights are at 10**q and net at 10**(p+q).
"""

from collections.abc import Callable, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import cached_property, lru_cache, partial
from math import isfinite

from engine.base.errors import InputError
from engine.base.numbers import (
    SHOWN_DIGITS,
    Exact,
    Number,
    Printable,
    as_whole_numbers,
    places_of,
    significant,
    unscale,
)
from engine.data.dataset import Dataset
from engine.learning.fit import check_combination, check_sizes, check_wiring
from engine.learning.layers import Layers, layers_for
from engine.learning.neuron import Prediction, Scalar
from engine.learning.preparing import prepare
from engine.learning.settings import Settings
from engine.learning.stages import worksheet_for
from engine.learning.state import Scaled, State, Until, Weights
from engine.learning.wiring import wiring_for
from engine.learning.worksheet import EXACT, Numbers, Values, Worksheet

PATTERN_NUMBERS = 20_000  # kept ready for worksheets
CYCLE_NUMBERS = 1000  # weights, in the worksheets that are kept


class Problem:
    """One that only evaluates its start weights may have neurons that could not learn."""

    def __init__(self, source: Dataset, settings: Settings, learns: bool = True) -> None:
        check_combination(settings, source, learns)
        self.given, self.encoding, self.data = prepare(source, settings)
        self.wiring = wiring = wiring_for(settings, self.data)
        if settings.multiclass == "each" and (wiring.kind != "each" or not wiring.codes):
            settings = settings._replace(multiclass=None)  # it changes nothing, as from a preset
        self.source, self.settings = source, settings
        check_wiring(settings, self.data, wiring)
        check_sizes(settings, self.data, wiring)
        self.width, self.is_perceptron = self.data.width, wiring.kind == "neuron"
        self.has_rivals = wiring.kind == "argmax" or settings.is_softmax
        order = settings.order
        self.epoch_length = len(order if isinstance(order, tuple) else self.data.rows)
        self.in_floats, self._restarts = settings.in_floats, settings.restarts
        self._rounds = settings.has_loss
        # A tiny rate makes tiny weights.
        self._shown_places = SHOWN_DIGITS + max(0, places_of(settings.rate) - 3)
        self._w_places = 0
        self.typed_start = start = settings.start(*wiring.fan_ins)
        w = self._use_floats(start) if self.in_floats else self._use_whole_numbers(start)
        pending = Scaled((w[0] * 0,) * len(w) if settings.batch else ())
        self.start = State(0, 1, 0, 0, 0, 0.0, w, pending)
        self.weights: Callable[[Scaled], Weights] = lru_cache(maxsize=8)(self._true_weights)
        self.written: Callable[[Scaled], Numbers] = lru_cache(maxsize=8)(self._written)
        self.pattern = lru_cache(maxsize=PATTERN_NUMBERS // self.width + 1)(self._pattern)
        # A run that cycles takes the same few steps again and again.
        self.worked = lru_cache(maxsize=CYCLE_NUMBERS // len(w) + 1)(self._worked)

    def _use_floats(self, start: Sequence[Exact]) -> Scaled:
        settings = self.settings
        option = "float" if settings.float else "activation" if settings.is_smooth else "update"
        try:
            self.rows: Sequence[Sequence[Scalar]] = self.data.floats
            self.neuron = self.scaled_neuron = settings.neuron(float)
            w = Scaled(tuple(map(float, start)))
            self.targets = self.wiring.targets(self.data, settings)
        except OverflowError:
            problem = f"--{option}: a number is beyond the largest float, 1.8e308"
            raise InputError(f"{problem}; use exact arithmetic.", option) from None
        if not self.neuron.rate:
            raise InputError("--rate: as a float this is 0; use a larger rate.")
        return w

    def _use_whole_numbers(self, start: Sequence[Exact]) -> Scaled:
        p, self.rows = self.data.places, self.data.rows
        neuron = self.neuron = self.settings.neuron()
        q = max(*map(places_of, start), places_of(neuron.rate) + p, places_of(neuron.upper) - p)
        self._w_places, self.targets = q, self.wiring.targets(self.data, self.settings)
        self.scaled_neuron = neuron._replace(
            rate=int(neuron.rate * 10 ** (q - p)),
            lower=int(neuron.lower * 10 ** (p + q)),
            upper=int(neuron.upper * 10 ** (p + q)),
            one=10**p,
            bias_input=neuron.bias_input * 10**p,
        )
        return Scaled(tuple([int(weight * 10**q) for weight in start]))

    @cached_property
    def layers(self) -> Layers:
        return layers_for(self.settings, self.wiring)

    @cached_property
    def step_cost(self) -> int:
        """About how many products take as long as a step does, in plain Python."""
        if self.is_perceptron:
            return self.width + 5
        per_neuron = 20 if self.wiring.kind == "smooth" else 10
        passes = 2 if self.neuron.every_row else 1
        return passes * len(self.start.w) + per_neuron * len(self.wiring.fan_ins)

    @property
    def class_names(self) -> tuple[str, ...]:
        return self.data.classes or self.settings.codes

    def refuse_layers(self, what: str) -> None:
        if not self.is_perceptron:
            remedy = "choose two classes and the step activation, with no hidden layer"
            raise InputError(f"{what} is for one threshold neuron; {remedy}.")

    # Places in a run

    def epochs_done(self, state: State) -> int:
        over = state.taken == self.epoch_length or (self._restarts and state.mistakes)
        return state.epoch if over else state.epoch - 1

    def has_converged(self, state: State) -> bool:
        clean = state.taken == self.epoch_length and not state.mistakes
        return clean and self.settings.ends_when_clean

    def has_reached(self, state: State, until: Until) -> bool:
        return (
            state.step >= until.step
            or state.corrections >= until.corrections
            or self.epochs_done(state) >= until.epoch
        )

    def has_overflowed(self, state: State) -> bool:
        return self.in_floats and not all(map(isfinite, (*state.w, *state.pending, state.loss)))

    # Steps as worksheets

    @cached_property
    def worksheet(self) -> Worksheet:
        return worksheet_for(self.settings, self.wiring, self.printed)

    def _pattern(self, row: int) -> Values:
        """What a worksheet is given of a row."""
        t = self.wiring.written(self.targets[self.data.sides[row]], self.settings)
        return {"x": self._unscaled(self.rows[row], self.data.places), "t": t}

    def _worked(self, row: int, w: Scaled, held: Scaled, is_last: bool) -> Values:
        given = self.pattern(row) | {"w": self.written(w)}
        if held:
            given |= {"held": self.written(held), "last": (is_last,)}
        return self.worksheet.work(given)

    def in_notation(self, weights: Sequence[Number]) -> tuple[Number, ...]:
        """The weights, with each offset as the user writes it."""
        written = [*weights]
        if not self.settings.uses_bias:
            for span in self.wiring.spans:
                written[span[-1]] = -written[span[-1]]
        return tuple(written)

    def _written(self, scaled: Scaled) -> Numbers:
        """Weights as a worksheet has them."""
        return self._unscaled(self.in_notation(scaled), self._w_places)

    def _unscaled(self, values: Sequence[Scalar], places: int) -> Numbers:
        if self.in_floats or not places:
            return tuple(values)
        return tuple([Decimal(value).scaleb(-places, EXACT) for value in values])

    # True values

    @property
    def weight_unit(self) -> int:
        """How many working units make a weight of 1."""
        return int(10**self._w_places)

    def _true_weights(self, scaled: Scaled) -> Weights:
        if self.in_floats:
            return Weights(tuple([self.shown(float(w)) for w in scaled]))
        places = self._w_places
        return Weights(tuple([unscale(w, places) for w in scaled]) if places else scaled)

    def printed(self, value: Number) -> Printable:
        """Floats that descend a loss lose their noise, so that a hand table reads 0.253 and 0."""
        if not self._rounds or not isfinite(value):
            return value
        if abs(value) >= 10**SHOWN_DIGITS:
            return float(significant(value))
        return Decimal(f"{round(float(value), self._shown_places):.{SHOWN_DIGITS}g}")

    def shown(self, value: Number) -> Number:
        """What is `printed`, as a number to compute with."""
        printed = self.printed(value)
        return Fraction(*printed.as_integer_ratio()) if isinstance(printed, Decimal) else printed

    def predictor(self, weights: Weights, data: Dataset) -> Callable[[int], Prediction]:
        """What any true weights of one neuron make of each row, in this problem's arithmetic."""
        if self.in_floats:
            return partial(self._predict_in_floats, weights, data)
        # As in training, whole numbers are far quicker than fractions.
        (*w, edge), scale = as_whole_numbers((*weights, self.neuron.upper))
        one = 10**data.places
        neuron = self.neuron._replace(lower=-edge * one, upper=edge * one, one=one)

        def predict(row: int) -> Prediction:
            net, y = neuron.predict(w, data.rows[row])
            return Prediction(net if scale * one == 1 else Fraction(net, scale * one), y)

        return predict

    def _predict_in_floats(self, weights: Weights, data: Dataset, row: int) -> Prediction:
        try:
            net, y = self.neuron.predict([*map(float, weights)], data.floats[row])
        except OverflowError:
            net, y = float("inf"), 0
        if not isfinite(net):
            raise InputError("--float: net overflows; use smaller weights, or --no-float.")
        return Prediction(self.shown(net), y)


def adapted(source: Dataset, settings: Settings) -> Problem:
    """The problem for other data, without whichever settings do not fit it."""
    try:
        return Problem(source, settings)
    except InputError as error:
        if settings.without(error.option) == settings:
            raise
        return adapted(source, settings.without(error.option))
