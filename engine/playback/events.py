"""What the player tells its listener. Each event is a frozen value, complete in itself."""

from collections.abc import Callable
from dataclasses import dataclass

from engine.explaining.columns import Flag
from engine.learning.problem import Problem
from engine.learning.state import State, Weights
from engine.learning.step import Step
from engine.learning.stopping import End
from engine.playback.history import Bar
from engine.proofs.advice import Offers
from engine.proofs.ending import Ending


@dataclass(frozen=True)
class Moved:
    """Where the cursor is. Only the latest is sent, so a slow listener never falls behind."""

    problem: Problem
    page: Callable[[int, int], list[Step]]  # of this problem's run, whatever is loaded later
    lines: tuple[Weights, ...]  # the run's first, for which the plot leaves room
    state: State
    step: Step | None  # the one that led here; none at the start
    is_before: bool  # whether that step is shown before its update
    furthest: int  # the last step that has been seen
    end: End | None  # once it is known
    at_end: bool
    ending: Ending | None  # at the end, once the proofs are done
    offers: Offers  # and once remedies have been tried
    is_advising: bool
    playing: bool
    speed: int  # steps a second
    weights: Weights  # those that are shown
    kept: Weights | None  # the pocket, or the average
    wrong: bytes  # for each row, under the weights shown
    test_wrong: int | None
    verdicts: bytes  # on each step of this epoch so far
    flags: tuple[Flag, ...]  # for each row, if there are few
    bars: tuple[Bar, ...]
    counts: Callable[[], tuple[int, ...]]  # of each row's corrections so far; none in a long run
    float_note: str | None  # from the step where floats part from exact arithmetic

    @property
    def is_over(self) -> bool:
        """Whether the run is shown as it ends, and not before its last update."""
        return self.at_end and not self.is_before

    @property
    def shows_result(self) -> bool:
        """Whether the weights shown are the pocket or the average, and not the last ones."""
        return bool(self.kept and self.is_over)


@dataclass(frozen=True)
class Progressed:
    """The cursor is on its way to a place that has not been scanned yet."""

    problem: Problem
    epoch: int
    share: float
    advice: str | None


Event = Moved | Progressed
