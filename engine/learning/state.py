"""Where a run stands between two steps, and how to name a place in it."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, NewType

from engine.base.numbers import Number
from engine.base.options import Option, whole_number
from engine.learning.loop import Clock
from engine.learning.neuron import Scalar

NEVER = 2**62
AT = Option("at", "", read=lambda text: NEVER if text == "end" else whole_number(text, 0, NEVER))

# Each neuron's w1 to wn, and then its bias. Neither kind passes for the other.
Weights = NewType("Weights", tuple[Number, ...])  # as users see them
Scaled = NewType("Scaled", tuple[Scalar, ...])  # in a problem's working units


class Kept(NamedTuple):
    """The pocket; or, for an average, the sum of the weights after each step so far."""

    w: Scaled
    step: int  # when the pocket was filled, or the last step in the sum
    wrong: int = 0  # rows, under the pocket's weights


class State(NamedTuple):
    step: int  # steps taken
    epoch: int  # the epoch of the last step; 1 at the start
    taken: int  # steps taken in that epoch
    mistakes: int  # corrections in that epoch
    corrections: int  # corrections in all
    loss: float  # summed over that epoch; for a threshold neuron that learns from every row, e*e
    w: Scaled
    pending: Scaled = Scaled(())  # a batch's changes so far
    kept: Kept | None = None

    @property
    def clock(self) -> Clock:
        return self.step, self.epoch, self.taken, self.mistakes, self.corrections, self.loss

    def moved_to(self, clock: Clock, w: Iterable[Scalar], pending: Iterable[Scalar]) -> "State":
        return State(*clock, Scaled(tuple(w)), Scaled(tuple(pending)), self.kept)


Learned = tuple[State, Sequence[Scalar]]  # a state, and the loop's trail of updates that led to it


class Until(NamedTuple):
    """The first of: this step, the end of this epoch, this correction. By default, the end."""

    step: int = NEVER
    epoch: int = NEVER
    corrections: int = NEVER
