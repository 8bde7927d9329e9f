"""Which neurons a problem has, what they are called, and what each should give for a row."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise
from typing import Literal, TypeVar

from engine.data.dataset import HIGH, LOW, UNKNOWN, Dataset
from engine.learning.neuron import Scalar
from engine.learning.settings import Settings

T = TypeVar("T")
# One threshold neuron; a neuron for each class, competing or apart; or any with smooth outputs.
Kind = Literal["neuron", "argmax", "each", "smooth"]


@dataclass(frozen=True)
class Wiring:
    """Weights are one sequence: each neuron's and then its bias, the hidden neurons first."""

    kind: Kind
    inputs: int
    hidden: int = 0
    outputs: int = 1
    codes: tuple[int, ...] = ()  # of the classes, where each has a neuron
    has_own_targets: bool = False  # the data gives a number for each output, and not a class

    @cached_property
    def fan_ins(self) -> list[int]:
        return [self.inputs] * self.hidden + [self.hidden or self.inputs] * self.outputs

    @property
    def has_values(self) -> bool:
        """To reach, in place of classes."""
        return self.has_own_targets and self.kind == "smooth"

    @property
    def is_lone(self) -> bool:
        return self.hidden + self.outputs == 1

    @cached_property
    def names(self) -> list[str]:
        numbered = [f"o{k + 1}" for k in range(self.outputs)] if self.outputs > 1 else ["o"]
        outputs = [f"c{code}" for code in self.codes] or numbered
        return [*(f"h{j + 1}" for j in range(self.hidden)), *outputs]

    @cached_property
    def spans(self) -> list[range]:
        """Where each neuron's weights are."""
        ends = accumulate((count + 1 for count in self.fan_ins), initial=0)
        return [range(*pair) for pair in pairwise(ends)]

    def fed(self, neuron: int) -> str:
        """The stage of a worksheet that is this neuron's input."""
        return "h" if 0 < self.hidden <= neuron else "x"

    def written(self, values: Sequence[Scalar], settings: Settings) -> tuple[Scalar, ...]:
        """A t or a y of the loop, as the user writes it."""
        if self.kind == "argmax":
            return (self.codes[values[0]],)
        return tuple(values if self.kind == "smooth" else map(settings.coded, values))

    def split(self, weights: Sequence[T]) -> list[Sequence[T]]:
        return [weights[span.start : span.stop] for span in self.spans]

    def weight_names(self, offset: str) -> tuple[str, ...]:
        """Such as `w1` for a lone neuron, and `w1_h2` among several."""
        return tuple(
            f"{own}{'' if self.is_lone else f'_{neuron}'}"
            for neuron, count in zip(self.names, self.fan_ins, strict=True)
            for own in (*(f"w{i + 1}" for i in range(count)), offset)
        )

    def targets(self, data: Dataset, settings: Settings) -> list[tuple[Scalar, ...]]:
        """By side, as the loop has them: a class's place, each neuron's side, or numbers."""
        rows: list[tuple[Scalar, ...]]
        places = range(len(data.class_sides))
        if self.kind == "argmax":
            return data.by_side([(place,) for place in places], (-1,))
        if self.has_values:
            rows = [tuple(map(float, values)) for values in data.targets]
        else:
            rows = [(side,) for side in data.class_sides]
            if self.has_own_targets:
                rows = [tuple(HIGH if t > 0 else LOW for t in values) for values in data.targets]
            elif self.codes:
                rows = [tuple(HIGH if k == place else LOW for k in places) for place in places]
            if self.kind == "smooth":
                rows = [tuple(map(settings.coded, sides)) for sides in rows]
        return data.by_side(rows, (UNKNOWN,) * self.outputs)


def wiring_for(settings: Settings, data: Dataset) -> Wiring:
    hidden, is_smooth = settings.hidden or 0, settings.is_smooth
    kind: Kind = "smooth" if is_smooth else "each"
    has_fraction = any(t.denominator > 1 for values in data.targets for t in values)
    if data.target_count > 1 or (is_smooth and (has_fraction or data.has_values)):
        return Wiring(kind, data.width, hidden, data.target_count, has_own_targets=True)
    asks_for_rivals = settings.multiclass == "argmax" or settings.is_softmax
    if data.has_two_sides and not asks_for_rivals:
        return Wiring(kind if is_smooth or hidden else "neuron", data.width, hidden)
    are_apart = settings.multiclass == "each" or settings.rule.every_row or hidden
    if not is_smooth and (settings.multiclass == "argmax" or not are_apart):
        kind = "argmax"
    return Wiring(kind, data.width, hidden, len(data.class_sides), data.class_codes)
