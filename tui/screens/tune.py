"""Sets the neuron by hand. Each change is a new settings value; the run is left alone."""

from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from functools import partial

from engine.base.errors import InputError
from engine.base.numbers import Exact, brief, parse, show
from engine.circuits import GATE_SETTINGS
from engine.data.dataset import Dataset
from engine.data.gates import HAND_SET, gate
from engine.explaining.arithmetic import equation, firing_rule
from engine.explaining.evaluation import computed_gate
from engine.learning.problem import Problem
from engine.learning.scoring import count_wrong
from engine.learning.settings import Settings
from engine.learning.state import Weights
from engine.picturing.scene import Subject
from tui.drawing import styled
from tui.drawing.styled import Line
from tui.screens.side_screen import SideScreen, side_keys
from tui.terminal.keys import Key, pair
from tui.widgets.line_edit import LineEdit
from tui.widgets.neuron import draw_neuron, draw_patterns
from tui.widgets.plot import Plotter

NUDGES = (Fraction(1, 2), Fraction(1, 10), Fraction(1, 100), 1)


class TuneScreen(SideScreen):
    KEYS = (
        pair("down,j,tab", "up,k,shift+tab", "pick", "Next, previous weight", ("Up/Down", "pick")),
        pair(
            "right,l", "left,h", "nudge", "Nudge it; or just type a number", ("Left/Right", "nudge")
        ),
        Key("s", "nudge_size", "Change the size of a nudge"),
        *(Key(name[0], f"load('{name}')", f"Load the classic {name.upper()}") for name in HAND_SET),
        Key("enter", "enter", "Start learning from these weights", ("Enter", "learn from here")),
        *side_keys(),
    )

    def __init__(
        self,
        problem: Problem,
        weights: Weights,
        plotter: Plotter,
        on_learn: Callable[[Problem], None],
    ) -> None:
        super().__init__()
        self.problem, self._plotter, self._on_learn = problem, plotter, on_learn
        self._picked, self._nudge, self._error = 0, 0, ""
        self._typed: LineEdit | None = None
        # A run's weights may have more digits than anyone may type, so they are not parsed.
        exact = tuple(Fraction(show(weight)) for weight in weights)
        self._set(problem.source, problem.settings.starting_from(exact))
        plotter.aim(self.problem, [weights])

    @property
    def _values(self) -> list[Exact]:
        """With the offset in the chosen notation."""
        *w, bias = self.problem.typed_start
        return [*w, bias * self.problem.settings.notation.sign]

    def _set(self, source: Dataset, settings: Settings) -> None:
        try:
            problem = Problem(source, settings)
            # Refuses a float net that overflows now, not while drawing.
            computed_gate(problem, problem.weights(problem.start.w))
            self.problem, self._error = problem, ""
        except InputError as error:
            self._error = str(error)

    def _change(self, value: Exact) -> None:
        values, settings = self._values, self.problem.settings
        values[self._picked] = value
        values[-1] *= settings.notation.sign
        self._set(self.problem.source, settings.starting_from(tuple(values)))

    # Keys

    def take_input(self, key: str, text: str) -> bool:
        is_number = text and not text.strip("0123456789.-+eE" if self._typed else "0123456789.-+")
        if not (is_number or key == "backspace"):
            return False
        self._typed, self._error = self._typed or LineEdit(show(self._values[self._picked])), ""
        self._typed.take(key, text)
        with suppress(InputError):  # `-` or `1e` may yet become a number
            self._change(parse(self._typed.value))
        self.redraw()
        return True

    def _finish_typing(self) -> None:
        typed, self._typed = self._typed, None
        try:
            parse(typed.value if typed and typed.value else "0")
        except InputError as error:
            self._error = str(error)

    def action_pick(self, way: int) -> None:
        self._finish_typing()
        self._picked = (self._picked + way) % len(self._values)

    def action_nudge(self, way: int) -> None:
        self._finish_typing()
        self._change(self._values[self._picked] + way * NUDGES[self._nudge])

    def action_nudge_size(self) -> None:
        self._nudge = (self._nudge + 1) % len(NUDGES)

    def action_load(self, name: str) -> None:
        (weights, bias), old = HAND_SET[name], self.problem.settings
        classic = GATE_SETTINGS._replace(rate=old.rate, fixed=old.fixed, float=old.float)
        self._typed, self._picked = None, min(self._picked, len(weights))
        self._set(gate(name), classic.starting_from(tuple(map(parse, (*weights, bias)))))
        self._plotter.aim(self.problem, [])

    def action_enter(self) -> None:
        if self._typed:
            self._finish_typing()
            return
        self._on_learn(self.problem)
        self.action_close()

    # Drawing

    def body(self, width: int, height: int) -> list[Line]:
        problem, split, middle = self.problem, max(44, width * 2 // 5), max(0, height - 4)
        weights = problem.weights(problem.start.w)
        values = [brief(value, 8) for value in self._values]
        if self._typed:
            values[self._picked] = f"{self._typed.value[-7:]}_"
        neuron = draw_neuron(problem.settings, values, self._picked, max(3, middle // 2 - 2))
        left = [styled.heading("neuron", split, "type a number, or nudge"), [], *neuron, []]
        left += draw_patterns(problem, split, middle - len(left))
        size = width - split - 1, middle
        plot = self._plotter.draw(Subject(problem, weights), None, size) if width >= 66 else []
        line = equation(problem, weights, partial(brief, width=8), most=4)
        loads = styled.key_hints([(name[0], name.upper()) for name in HAND_SET], width)
        nudge = styled.key_hints([("s", f"nudge size: {show(NUDGES[self._nudge])}")], width)
        return [
            styled.line((" by hand ", styled.TITLE), f"  {line}"),
            *styled.beside(left, plot, split, middle),
            styled.heading(firing_rule(problem.settings), width, style=styled.PLAIN),
            styled.line(" ", (self._error, styled.BAD) if self._error else self._verdict(weights)),
            styled.line(nudge, ("  Load a classic gate:", styled.DIM), loads),
        ]

    def _verdict(self, weights: Weights) -> Line:
        problem, name = self.problem, self.problem.data.name
        score = f"All of {name} is right.", styled.GOOD
        if wrong := count_wrong(problem, weights):
            score = f"{wrong:,} of {len(problem.rows):,} wrong for {name}.", styled.MISTAKE
        if computed := computed_gate(problem, weights):
            return styled.line("It computes ", (computed, styled.BOLD), ". ", score)
        return styled.line(score)
