"""Circuits of perceptrons, with inputs to toggle and neurons to look into."""

from functools import partial

from engine import circuits
from engine.base.errors import InputError
from engine.base.jobs import in_background
from engine.base.numbers import show
from engine.circuits import MAX_TABLE_INPUTS, Circuit, Firing, fire
from engine.data.gates import GATES, names_gate
from engine.learning.problem import Problem
from tui.dialogs.form import FormField, Question
from tui.drawing import styled
from tui.drawing.palette import palette_for
from tui.drawing.styled import Line
from tui.screens.side_screen import SideScreen, side_keys
from tui.terminal.base import start_job
from tui.terminal.keys import Key, pair
from tui.widgets.diagram import draw_addition, draw_truth_table, draw_two_layers, draw_wiring
from tui.widgets.planes import draw_planes

TABS = {
    "xor": "XOR",
    "half-adder": "half adder",
    "full-adder": "full adder",
    "add": "ripple adder",
    "table": "any table",
}
ADDER_BITS = 16
PARITY = "01101001"
QUICK_TO_LEARN = 16  # rows of a truth table


def _build(tab: str, table: str, learned: bool) -> Circuit:
    if tab == "table":
        return circuits.two_layers(table, learned)
    return circuits.named_circuit("full-adder" if tab == "add" else tab, learned)


class CircuitsScreen(SideScreen):
    KEYS = (
        pair("tab,]", "shift+tab,[", "tab", "Next, previous circuit", ("Tab", "circuit")),
        Key("1", "toggle_input(0)", "Toggle the first input; 2 the second, and so on"),
        *(Key(str(n + 1), f"toggle_input({n})") for n in range(1, MAX_TABLE_INPUTS)),
        pair("right,space", "left", "across", "Next, previous pattern; or the adder's bit"),
        pair("down,j", "up,k", "pick", "Next, previous neuron", ("Up/Down", "neuron")),
        Key("enter", "edit", "Type the adder's numbers, or a truth table"),
        Key("l", "learned", "Swap hand-set gates for learned ones"),
        *side_keys(),
    )

    def __init__(self, problem: Problem, braille: bool) -> None:
        super().__init__()
        self.problem, self._braille, self._learned = problem, braille, False
        data = problem.source
        table = GATES.get(data.origin.word, data.origin.word) if data.is_gate else ""
        # A gate that one neuron cannot be opens on its own network.
        own = len(data.inputs) <= MAX_TABLE_INPUTS and (len(table) > 4 or table == GATES["xnor"])
        self._tab, self._table = ("table", table) if own else ("xor", PARITY)
        self._toggled = [0] * MAX_TABLE_INPUTS
        self._addends, self._adder_width, self._bit, self._picked = [19, 23], 5, 0, 0
        self._circuit, self._is_training = _build(self._tab, self._table, False), False

    def _rebuild(self) -> None:
        """A large table keeps its hand-set gates until a job has learned the others."""
        self.workers.cancel_node(self)
        is_large = self._tab == "table" and len(self._table) > QUICK_TO_LEARN
        self._is_training = self._learned and is_large
        self._circuit = _build(self._tab, self._table, self._learned and not is_large)
        if self._is_training:
            start_job(self, self._train)
        self.redraw()

    async def _train(self) -> None:
        self._circuit = await in_background(partial(_build, self._tab, self._table, True))
        self._is_training = False
        self.redraw()

    # Keys

    def action_tab(self, way: int) -> None:
        tabs = list(TABS)
        self._tab, self._picked = tabs[(tabs.index(self._tab) + way) % len(tabs)], 0
        self._rebuild()

    def action_toggle_input(self, index: int) -> None:
        if self._tab != "add":
            self._toggled[index] ^= index < len(self._circuit.inputs)
        elif index < len(self._addends):
            self._addends[index] ^= 1 << self._bit

    def action_across(self, way: int) -> None:
        if self._tab == "add":
            self._bit = (self._bit - way) % self._adder_width
        else:
            count = len(self._circuit.inputs)
            row = (int("".join(map(str, self._toggled[:count])), 2) + way) % 2**count
            self._toggled[:count] = map(int, f"{row:0{count}b}")

    def action_pick(self, way: int) -> None:
        self._picked = (self._picked + way) % len(self._circuit.neurons)

    def action_learned(self) -> None:
        self._learned = not self._learned
        self._rebuild()

    async def action_edit(self) -> None:
        if self._tab == "add":
            fields = [FormField("ab"[n], value=str(self._addends[n])) for n in (0, 1)]
            title, accept = f"Add two numbers below {2**ADDER_BITS:,}", self._set_addends
        else:
            fields = [FormField("table", value=self._table)]
            title, accept = "A truth table's output column", self._set_table
        await self.app.push_screen(Question(title, fields, accept))

    def _set_addends(self, values: dict[str, str]) -> None:
        self._addends = [circuits.read_addend(values[name], ADDER_BITS) for name in "ab"]
        self._adder_width, self._bit = max(1, max(self._addends).bit_length()), 0
        self.redraw()

    def _set_table(self, values: dict[str, str]) -> None:
        if not names_gate(table := values["table"].strip()):
            raise InputError(f"Type only 0 and 1, one for each row, as in {PARITY}.")
        _build("table", table, False)  # refuses a bad table now
        self._tab, self._table, self._picked = "table", table, 0
        self._rebuild()

    # Drawing

    def body(self, width: int, height: int) -> list[Line]:
        circuit, room = self._circuit, height - 4  # less the tabs, two titles and the sum
        bits, title, below = self._toggled[: len(circuit.inputs)], circuit.name, list[Line]()
        if self._tab == "add":
            a, b = self._addends
            addition = circuits.add(a, b, self._learned, self._adder_width)
            columns = addition.columns()
            bits = [columns[name][self._bit] for name in ("a", "b", "carry")]
            title = f"the full adder at bit {self._bit}"
            below = draw_addition(addition, self._bit, width)
        elif self._tab != "xor":
            below = draw_truth_table(circuit, bits, width)
        signals = fire(circuit, bits)
        if self._tab == "table":
            diagram = draw_two_layers(circuit, signals, self._picked, room - len(below))
        else:
            diagram = draw_wiring(circuit, signals, self._picked, width)
        if self._tab == "xor":
            palette = palette_for(self.app.charset.colours)
            size = width, max(5, room - len(diagram))
            below = draw_planes(circuit, bits, palette, self._braille, size)
        kind = "learned" if self._learned else "hand-set"
        kind = "still training the" if self._is_training else kind
        return [
            self._draw_tabs(width),
            styled.heading(f"{title}, {kind} gates", width, "a neuron fires if net > 0"),
            *styled.centred(diagram, width, room - len(below)),
            *_draw_firing(signals.firings[self._picked], width),
            *below,
        ]

    def _draw_tabs(self, width: int) -> Line:
        styles = {self._tab: styled.TITLE}
        tabs = [(f" {name} ", styles.get(tab, styled.DIM)) for tab, name in TABS.items()]
        offer = " use hand-set " if self._learned else " learn the gates "
        switch = styled.line(("l", styled.KEY), offer) if width >= 76 else []
        return styled.spread(styled.line(*tabs), switch, width)

    def key_hints(self) -> list[tuple[str, str]]:
        tab, neuron, *last = super().key_hints()
        own = [(f"1-{len(self._circuit.inputs)}", "toggle")]
        if self._tab == "add":
            own = [("Left/Right", "bit"), ("1/2", "toggle"), ("Enter", "numbers")]
        elif self._tab == "table":
            own.append(("Enter", "table"))
        return [tab, *own, neuron, *last]


def _draw_firing(firing: Firing, width: int) -> list[Line]:
    *w, bias = firing.neuron.weights
    weights = ", ".join(map(show, w[:MAX_TABLE_INPUTS])) + (", ..." if w[MAX_TABLE_INPUTS:] else "")
    sums = (firing.arithmetic(most) for most in (8, 6, 4, 2))
    total = next((text for text in sums if len(text) < width), firing.arithmetic(1))
    return [
        styled.heading(firing.neuron.call, width, f"weights {weights}; bias {show(bias)}"),
        styled.line(" ", (total, styled.HIGH if firing.y else styled.PLAIN)),
    ]
