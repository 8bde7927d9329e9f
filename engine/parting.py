"""Where a float run first decides a step differently from exact arithmetic."""

from engine.machine import Machine, Step
from engine.numbers import show
from engine.state import State, Until


class ExactTwin:
    """Follows a float run in exact arithmetic until the two part."""

    def __init__(self, floats: Machine) -> None:
        self._floats = floats
        # The float machine's data is already coded.
        settings = floats.settings._replace(float=False, bipolar_inputs=False)
        self.machine = Machine(floats.data, settings)
        self._state = self.machine.start
        self.note: str | None = None
        self.step: int | None = None  # where they part, or where comparing stopped

    def follow(self, before: State, verdicts: bytearray) -> None:
        """Take the steps that the float run took from `before`."""
        if self.note:
            return
        if self._floats.compiled and not self.machine.is_fast:
            self.step = before.step
            self.note = (
                f"Floats and exact arithmetic agree through step {before.step:,}. Later steps "
                "were not compared: the exact numbers are too long to keep up."
            )
            return
        state, exact = self.machine.advance(self._state, Until(before.step + len(verdicts)))
        if exact == verdicts:
            self._state = state
            return
        agreed = next(i for i, (a, b) in enumerate(zip(exact, verdicts, strict=False)) if a != b)
        self.step = before.step + agreed + 1
        rounded = _step(self._floats, before, self.step)
        true = _step(self.machine, self._state, self.step)
        self.note = (
            f"Floats part from exact arithmetic at step {self.step}: rounding makes net "
            f"{show(rounded.net)}, not {show(true.net)}, so y is {_y(rounded)}, not {_y(true)}."
        )


def _step(machine: Machine, state: State, number: int) -> Step:
    return next(machine.steps(machine.advance(state, Until(number - 1))[0]))


def _y(step: Step) -> str:
    return str(step.y) if step.y_side else "undecided"
