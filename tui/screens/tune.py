"""Sets the neuron by hand. Each change is a new settings value; the run is left alone."""

from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from itertools import islice

from engine.columns import cell_text
from engine.dataset import Dataset, numbered_inputs
from engine.errors import InputError
from engine.evaluation import computed_gate, evaluate
from engine.explain import equation, firing_rule, weighted_sum
from engine.gates import HAND_SET, gate
from engine.machine import Machine
from engine.numbers import Exact, brief, parse, show
from engine.run import Run
from engine.settings import Settings, adapted
from engine.state import State
from tui.keys import HELP, QUIT, Key, bindings, hints
from tui.screens.dialog import CLOSE, Overlay
from tui.screens.reader import help_dialog
from tui.widgets import ink
from tui.widgets.ink import Line
from tui.widgets.plot import Plotter, Subject

NUDGES = (Fraction(1, 2), Fraction(1, 10), Fraction(1, 100), 1)
LISTED_INPUTS = 4


class TuneScreen(Overlay):
    KEYS = (
        Key("down,j,tab", "pick(1)", "Next weight", ("Up/Down", "pick")),
        Key("up,k,shift+tab", "pick(-1)", "Previous weight"),
        Key("right,l", "nudge(1)", "Nudge it up; or just type a number", ("Left/Right", "nudge")),
        Key("left,h", "nudge(-1)", "Nudge it down"),
        Key("s", "nudge_size", "Change the size of a nudge"),
        Key("backspace", "erase"),
        *(Key(name[0], f"load('{name}')", f"Load the classic {name.upper()}") for name in HAND_SET),
        Key("enter", "enter", "Start learning from these weights", ("Enter", "learn from here")),
        CLOSE,
        HELP,
        QUIT._replace(hint=None),
    )
    BINDINGS = bindings(KEYS)

    def __init__(
        self, run: Run, state: State, plotter: Plotter, on_learn: Callable[[Run], None]
    ) -> None:
        super().__init__()
        self._plotter, self._on_learn = plotter, on_learn
        self._picked, self._nudge, self._typed, self._problem = 0, 0, "", ""
        w, bias = run.machine.weights(state)
        self._source, self._machine = run.source, Machine(run.source, run.settings)
        self._set(
            [parse(show(value)) for value in (*w, bias * run.settings.offset_sign)],
            run.settings,
            run.source,
        )

    @property
    def _values(self) -> list[Exact]:
        settings = self._machine.settings
        return [
            *(settings.weights or [0] * self._machine.width),
            settings.start_bias * settings.offset_sign,
        ]

    def _set(self, values: list[Exact], settings: Settings, data: Dataset) -> None:
        *weights, offset = values
        settings = settings._replace(weights=tuple(weights) if any(weights) else None)
        settings = (
            settings._replace(bias=offset)
            if settings.uses_bias
            else settings._replace(threshold=offset or None)
        )
        try:
            machine = Machine(data, settings)
            computed_gate(machine)
            self._machine, self._source, self._problem = machine, data, ""
        except InputError as error:
            self._problem = str(error)
        self.redraw()

    def _change(self, value: Exact) -> None:
        values = self._values
        values[self._picked] = value
        self._set(values, self._machine.settings, self._source)

    # Keys

    def take_text(self, text: str) -> bool:
        if text.strip("0123456789.-+" + "eE" * bool(self._typed)):
            return False
        self._type(self._typed + text)
        return True

    def _type(self, text: str) -> None:
        self._typed, self._problem = text, ""
        with suppress(InputError):  # `-` or `1e` may yet become a number
            self._change(parse(text))
        self.redraw()

    def _finish_typing(self) -> None:
        typed, self._typed = self._typed, ""
        try:
            parse(typed or "0")
        except InputError as error:
            self._problem = str(error)
        self.redraw()

    def action_erase(self) -> None:
        self._type((self._typed or show(self._values[self._picked]))[:-1])

    def action_pick(self, way: int) -> None:
        self._finish_typing()
        self._picked = (self._picked + way) % len(self._values)

    def action_nudge(self, way: int) -> None:
        self._finish_typing()
        self._change(self._values[self._picked] + way * NUDGES[self._nudge])

    def action_nudge_size(self) -> None:
        self._nudge = (self._nudge + 1) % len(NUDGES)
        self.redraw()

    def action_load(self, name: str) -> None:
        (weights, bias), data = HAND_SET[name], gate(name)
        classic = self._machine.settings._replace(
            threshold=None, bias=0, at_zero="silent", band=None, bipolar=False, bipolar_inputs=False
        )
        self._typed, self._picked = "", min(self._picked, len(weights))
        self._set([*map(parse, (*weights, bias))], adapted(classic, data), data)

    def action_enter(self) -> None:
        if self._typed:
            self._finish_typing()
            return
        self._on_learn(Run(self._source, self._machine.settings))
        self.action_close()

    async def action_help(self) -> None:
        await self.app.push_screen(help_dialog(self.KEYS))

    # Drawing

    def draw(self, width: int, height: int) -> list[Line]:
        machine, split, middle = self._machine, max(44, width * 2 // 5), max(0, height - 5)
        wrong = self._plotter.cloud(machine).wrong(machine, machine.start)
        weights, misses = machine.weights(machine.start), int(wrong.sum())
        neuron = self._draw_neuron(split, max(3, middle // 2 - 2))
        left = [*neuron, *self._draw_patterns(split, middle - len(neuron))]
        plot = (
            self._plotter.draw(Subject(machine, machine.start), None, width - split - 1, middle)
            if width >= 66
            else []
        )
        score = (
            f"{misses:,} of {len(wrong):,} rows of {machine.data.name} wrong."
            if misses
            else f"Every row of {machine.data.name} is right."
        )
        computed = computed_gate(machine)
        said = ink.line("These weights compute ", (computed, ink.BOLD), ". ") if computed else []
        said += ink.line((score, ink.CHANGE if misses else ink.GOOD))
        loads = ink.key_hints([(name[0], name.upper()) for name in HAND_SET], width)
        return [
            ink.line(
                (" by hand ", ink.KEY + ink.CURSOR),
                f"  {equation(weights, lambda v: brief(v, 8), 4)}",
            ),
            *ink.beside(left, plot, split, middle),
            ink.heading(firing_rule(machine.settings), width, style=ink.PLAIN),
            ink.line(" ", (self._problem, ink.BAD)) if self._problem else ink.line(" ", said),
            ink.line(
                (" Classic hand-set gates:", ink.DIM),
                loads,
                ("  Nudge:", ink.DIM),
                ink.key_hints([("s", f"by {show(NUDGES[self._nudge])}")], width),
            ),
            ink.key_hints(hints(self.KEYS), width),
        ]

    def _draw_neuron(self, width: int, room: int) -> list[Line]:
        settings, values = self._machine.settings, self._values
        inputs = [*numbered_inputs(len(values) - 1), str(settings.offset_sign)]
        names = [*(f"w{i}" for i in range(1, len(values))), settings.offset_name]
        shown, rows = ink.window(range(len(values)), self._picked, room), []
        spaced = 2 * len(shown) - 1 <= room
        for index in shown:
            picked = index == self._picked
            text = f"{self._typed[-7:]}_" if picked and self._typed else brief(values[index], 8)
            box = f"{'>' if picked else ' '}{names[index]:5} {text:>8} "
            corner = "┐" if index == shown[0] else "┘" if index == shown[-1] else "┤"
            rows.append(
                ink.line(
                    f" {inputs[index]:>4} ",
                    ("──", ink.DIM),
                    (box, ink.CURSOR if picked else ink.BOLD),
                    ("──", ink.DIM),
                    (corner, ink.DIM),
                )
            )
            if spaced and index != shown[-1]:
                rows.append(ink.line(" " * 26, ("│", ink.DIM)))
        axon = rows[len(rows) // 2]
        joint = {"│": "├", "┤": "┼", "┘": "┴"}[axon.pop().text]
        axon += ink.line(
            (f"{joint}─", ink.DIM), "(net)", ("─", ink.DIM), "fire?", ("─›", ink.DIM), " y"
        )
        return [ink.heading("neuron", width, "type a number, or nudge"), [], *rows, []]

    def _draw_patterns(self, width: int, room: int) -> list[Line]:
        machine = self._machine
        few, weights = machine.width <= LISTED_INPUTS, machine.weights(machine.start)
        table = [[*(numbered_inputs(machine.width) if few else ["row"]), "t", "", "net", "y"]]
        verdicts = [ink.line("")]
        with suppress(InputError):  # a float net that overflows
            for number, row in enumerate(islice(evaluate(machine), max(0, room - 2)), 1):
                total = weighted_sum(weights, row.x, machine.settings, most=LISTED_INPUTS) + " ="
                inputs = [brief(x, 6) for x in row.x] if few else [str(number)]
                table.append(
                    [*inputs, cell_text(row.t), total, brief(row.net, 8), cell_text(row.y)]
                )
                verdicts.append(ink.line((" ok", ink.GOOD) if row.right else (" wrong", ink.BAD)))
        widths = [max(map(len, column)) + 1 for column in zip(*table, strict=True)]
        if sum(widths) + 7 > width:  # no room to write the sums out
            table, widths[-3] = [[*row[:-3], "", *row[-2:]] for row in table], 1
        air = int(sum(widths) + len(widths) + 7 <= width)
        widths = [each + air for each in widths]
        lines = [
            ink.line(
                ("".join(map(str.rjust, row, widths)), ink.PLAIN if index else ink.BOLD), verdict
            )
            for index, (row, verdict) in enumerate(zip(table, verdicts, strict=True))
        ]
        hidden = len(machine.rows) - len(table) + 1
        return [ink.heading("patterns", width, f"and {hidden:,} more" * bool(hidden)), *lines]
