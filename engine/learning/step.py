"""One row shown to the neuron, and what came of it."""

from dataclasses import dataclass, field

from engine.base.numbers import Printable
from engine.learning.problem import Problem
from engine.learning.state import State
from engine.learning.worksheet import Values


@dataclass(slots=True)
class Step:
    problem: Problem
    before: State
    after: State
    row: int
    _values: Values | None = field(default=None, compare=False)

    @property
    def number(self) -> int:
        return self.after.step

    @property
    def is_correction(self) -> bool:
        return self.after.corrections > self.before.corrections

    @property
    def moves_weights(self) -> bool:
        return self.before.w != self.after.w

    @property
    def ends_epoch(self) -> bool:
        return self.problem.epochs_done(self.after) == self.after.epoch

    @property
    def values(self) -> Values:
        """Its worksheet, filled in when first asked for."""
        if self._values is None:
            w, held = self.before.w, self.before.pending
            self._values = self.problem.worked(self.row, w, held, bool(held and self.ends_epoch))
        return self._values

    def shown(self, stage: str) -> list[Printable | None]:
        """A stage's values as users see them."""
        return [self.problem.worksheet.shown(stage, value) for value in self.values[stage]]
