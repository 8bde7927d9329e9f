"""Where a float run first decides a step differently from exact arithmetic."""

from copy import copy
from dataclasses import replace

from engine.base.numbers import WHOLE_FLOATS, show
from engine.learning.problem import Problem
from engine.learning.state import Scaled, State, Until
from engine.learning.step import Step
from engine.learning.trainer import Trainer


class ExactTwin:
    """Follows a float run in exact arithmetic until the two part."""

    def __init__(self, floats: Problem) -> None:
        # The float problem's rows are already prepared, so the twin takes them as they are.
        settings = floats.settings.with_plain_data()._replace(float=False, keep="last")
        data = floats.data
        if data.origin.kind == "generated":
            data = replace(data, origin=data.origin._replace(kind="typed"))
        exact = Problem(data, settings)
        self.trainer, self._state = Trainer(exact), exact.start
        self._largest_start = max(map(abs, (*exact.start.w, exact.scaled_neuron.upper)))
        self._largest_x = data.largest if exact.weight_unit == 1 else None
        self.note: str | None = None
        self.step: int | None = None  # where they part, or where comparing stopped

    def fork(self) -> "ExactTwin":
        fork = copy(self)
        fork.trainer = self.trainer.fork()
        return fork

    def follow(self, floats: Trainer, before: State, after: State, verdicts: bytearray) -> None:
        """Take the steps that the float run took between these states."""
        if self.note:
            return
        if self._nothing_rounds(after):
            w, pending = (Scaled(tuple(map(int, each))) for each in (after.w, after.pending))
            self._state = after._replace(w=w, pending=pending, kept=None)
            return
        if floats.fast_loop and not self.trainer.is_fast(self._state):
            self.step = before.step
            self.note = (
                f"Floats and exact arithmetic agree through step {before.step:,}. Later steps "
                "were not compared: the exact numbers are too long to keep up."
            )
            return
        state, exact = self.trainer.advance(self._state, Until(after.step))
        if exact == verdicts:
            self._state = state
            return
        agreed = next(i for i, (a, b) in enumerate(zip(exact, verdicts, strict=False)) if a != b)
        self.step = before.step + agreed + 1
        rounded = _step(floats, before, self.step)
        true = _step(self.trainer, self._state, self.step)
        self.note = (
            f"Floats part from exact arithmetic at step {self.step}: rounding makes net "
            f"{show(rounded.values['net'][0])}, not {show(true.values['net'][0])}, "
            f"so y is {_y(rounded)}, not {_y(true)}."
        )

    def _nothing_rounds(self, state: State) -> bool:
        """Floats are exact on whole numbers until some sum could pass 2**53."""
        if self._largest_x is None:
            return False
        neuron = self.trainer.problem.scaled_neuron
        updates = state.step if neuron.every_row else state.corrections
        largest_w = self._largest_start + updates * neuron.rate * 2 * self._largest_x
        return bool(largest_w * self._largest_x * len(state.w) < WHOLE_FLOATS)


def _step(trainer: Trainer, state: State, number: int) -> Step:
    return next(trainer.steps(trainer.advance(state, Until(number - 1))[0]))


def _y(step: Step) -> str:
    (y,) = step.values["y"]
    return str(y) if step.problem.settings.side_of(y) else "undecided"
