"""The main screen: keys call the player, or open a dialog or another screen."""

import re
from collections.abc import Callable
from functools import partial

from engine.base.errors import InputError
from engine.base.jobs import in_background
from engine.learning.problem import Problem
from engine.learning.settings import Settings
from engine.learning.state import NEVER, Until
from engine.picturing.choice import LAYERS
from engine.playback.events import Event
from engine.playback.player import Player
from engine.proofs.margin import margin_of_run
from tui.dialogs.export import ExportDialog
from tui.dialogs.help import Reader, help_dialog
from tui.dialogs.settings import SettingsDialog
from tui.drawing import styled
from tui.drawing.styled import Line
from tui.screens.circuits import CircuitsScreen
from tui.screens.editor import EditorScreen
from tui.screens.run_screen import VIEW_KEYS, RunScreen
from tui.screens.sweep import SweepScreen
from tui.screens.tune import TuneScreen
from tui.terminal.base import start_job
from tui.terminal.keys import HELP, QUIT, Key, bindings, pair
from tui.widgets.explanation import whole_explanation
from tui.widgets.line_edit import LineEdit
from tui.widgets.plot import Plotter

KEY_GROUPS = {
    "Move": (
        pair("j,down,right", "k,up,left", "step", "Step on, back; or arrows"),
        pair("n", "N", "correction", "Next, previous correction"),
        pair("]", "[", "epoch", "Next, previous epoch's end"),
        pair("pagedown", "pageup", "page", "A page on, back"),
        pair("G,end", "g,home", "jump", "To the end, the start"),
        Key(":", "go_to", "Go to a step"),
        Key("space", "play", "Play, or pause"),
        pair("+,=", "-", "speed", "Faster, slower"),
        Key("escape", "stop"),
    ),
    "Look": (
        Key("w", "why", "Why: the step in full"),
        Key("u", "flip", "Before, after the update"),
        *VIEW_KEYS,
        *(Key(str(key), f"layer('{name}')") for key, name in enumerate(LAYERS, 1)),
    ),
    "Change": (
        Key("o", "open", "Open other data"),
        Key("d", "edit", "Edit the points"),
        Key("s", "settings", "Settings and rules"),
        Key("m", "more", "More epochs, at the limit"),
        Key("a", "advice", "Take the ending's advice"),
        Key("H", "advice(True)", "Take its hidden layer"),
    ),
    "Explore": (
        Key("p", "practise", "Practise: be asked each step"),
        Key("t", "tune", "Tune a neuron by hand"),
        Key("c", "circuits", "Circuits of neurons"),
        Key("x", "sweep", "Compare many runs"),
        Key("e", "export", "Export a table or a figure"),
    ),
    "Leave": (HELP, QUIT._replace(help="Quit, and print the way back")),
}
KEYS = [key for group in KEY_GROUPS.values() for key in group]
FOOTERS = {
    "start": "j step, Space play, o open, s settings, p practise, v plot",
    "middle": "j/k step, n next mistake, u before/after, v large plot, w why",
    "large": "j/k step, v back, b braille, z/Z zoom, n next mistake, u before/after",
    "end": "g start, w why, o open, d edit, s settings, e export, x sweep",
}
LONGEST_STEP = 18  # digits


class MainScreen(RunScreen, inherit_bindings=False):
    BINDINGS = bindings(KEYS)
    offers_layers = True
    _awaited: Callable[[], None] | None = None

    def __init__(self, player: Player, plotter: Plotter, large_plot: bool) -> None:
        super().__init__(player, plotter, large_plot)
        self.unsaved: list[Problem] = []  # points that were edited here and are in no file
        self._step_wanted: LineEdit | None = None
        self._advised: dict[Problem, Settings] = {}  # with the settings from before the advice

    def draw_keys(self, width: int) -> Line:
        if edit := self._step_wanted:
            return styled.prompt("Go to step", lambda _: edit.draw(LONGEST_STEP + 1), "go", width)
        moment = "end" if self.moved.at_end else "middle" if self.moved.step else "start"
        hints = f"{FOOTERS['large' if self.large_plot else moment]}, ? help, q quit".split(", ")
        return styled.key_hints((hint.partition(" ")[::2] for hint in hints), width)

    def load(self, problem: Problem, remark: str = "", at: int = 0) -> None:
        self.player.load(problem, at)
        self.remark(remark)

    # Going to a step

    def action_go_to(self) -> None:
        self._step_wanted = LineEdit()
        self.redraw("keys")

    def take_input(self, key: str, text: str) -> bool:
        if not (edit := self._step_wanted):
            return False
        self.redraw("keys")
        if re.fullmatch(r"[\d,\s]+", text):
            return edit.take(key, re.sub(r"\D", "", text)[: LONGEST_STEP - len(edit.value)]) or True
        if not text and edit.take(key, text):
            return True
        self._step_wanted = None
        if key == "enter" and edit.value:
            self.player.seek(Until(int(edit.value)))
            if not self.player.busy and self.player.state.step < int(edit.value):
                self.remark(f"The run ends at step {self.player.state.step}.")
        return key == "enter"

    # Moving

    def action_step(self, count: int) -> None:
        self.player.step(count)

    def action_page(self, count: int) -> None:
        self.player.step(count * (10 if self.large_plot else self.table.page_size))

    def action_correction(self, way: int) -> None:
        self.player.to_correction(way)

    def action_epoch(self, way: int) -> None:
        self.player.to_epoch_end(way)

    def action_jump(self, way: int) -> None:
        self.player.seek(Until() if way > 0 else Until(0))

    def action_play(self) -> None:
        (self.player.pause if self.player.busy else self.player.play)()

    def action_stop(self) -> None:
        if self.scanning:
            self.remark(f"Stopped. G goes on from epoch {self.scanning.epoch:,}.")
        self.player.pause()

    def action_speed(self, notches: int) -> None:
        self.player.change_speed(notches)

    def action_flip(self) -> None:
        if self.player.state.step:
            self.player.flip()
        else:
            self.remark("u shows a step before or after its update; j takes the first.")

    def action_more(self) -> None:
        if self.player.end and self.player.end.outcome == "limit":
            self.player.carry_on()
        else:
            self.remark("m allows more epochs once a run has stopped at its limit.")

    @property
    def _own_settings(self) -> Settings:
        """Without what was taken as advice, which was tried on this data alone."""
        return self._advised.get(self.player.problem, self.player.problem.settings)

    def action_advice(self, as_network: bool = False) -> None:
        """It may have to wait for the remedies to be tried; any other key calls that off."""
        moved = self.player.position()
        must_wait = moved.at_end and (moved.is_advising or not moved.ending)
        self._awaited = partial(self.action_advice, as_network) if must_wait else None
        offers = [(" ".join(flags), end.problem) for flags, end in filter(None, moved.offers)]
        if offers := [offer for offer in offers if offer[1].wiring.hidden or not as_network]:
            flags, problem = offers[0]
            self._advised, now = {problem: self._own_settings}, f"Now with {flags}."
            if problem.wiring.hidden and not moved.problem.wiring.hidden:
                self.load(problem, f"{now} Space plays; j steps; s changes it back.")
            else:
                self.load(problem, f"{now} g goes to the start; s changes it back.", NEVER)
        elif not must_wait:
            what = "H takes the hidden layer" if as_network else "a takes the advice"
            where = "This ending offers none." if moved.at_end else "G goes there."
            self.remark(f"{what} that a run's ending offers. {where}")

    def show(self, event: Event) -> None:
        super().show(event)
        if self._awaited:
            self._awaited()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        self._awaited = None
        return super().check_action(action, parameters)

    # Dialogs

    async def action_help(self) -> None:
        await self.open(help_dialog(KEY_GROUPS, with_legend=True))

    async def action_why(self) -> None:
        moved = self.player.position()

        async def measure() -> None:
            shown = moved.kept if moved.kept and moved.at_end else moved.weights
            work = partial(margin_of_run, moved.problem, shown, bool(moved.float_note))
            reader.replace_text(partial(whole_explanation, moved, await in_background(work)))

        await self.open(reader := Reader("Why", partial(whole_explanation, moved, None)))
        if moved.problem.is_perceptron:
            start_job(reader, measure)

    async def action_open(self) -> None:
        from tui.dialogs.opening import OpenDialog  # with the readers, which would delay the start

        await self.open(
            OpenDialog(self.player.problem, self._own_settings, self.unsaved, self.load)
        )

    async def choose_columns(self, path: str, choices: dict[str, str], settings: Settings) -> None:
        from tui.dialogs.columns import ColumnsDialog

        await self.open(ColumnsDialog(path, choices, settings, self.load))

    async def action_settings(self) -> None:
        load_here = partial(self.load, at=self.player.state.step)
        await self.open(SettingsDialog(self.player.problem, load_here))

    async def action_export(self) -> None:
        self.show(self.player.position())
        problem, step = self.player.problem, self.player.state.step
        await self.open(ExportDialog(self.app, self.remark, problem, self.player.fork, step))

    # Other screens

    def _own_plotter(self) -> Plotter:
        return Plotter(self.app.charset.colours, self.plotter.braille)

    async def action_tune(self) -> None:
        problem, weights = self.player.problem, self.player.position().weights
        if problem.is_perceptron:
            await self.open(TuneScreen(problem, weights, self._own_plotter(), self.load))
        else:
            self.remark("t tunes one threshold neuron by hand; s sets the start of these.")

    async def action_circuits(self) -> None:
        await self.open(CircuitsScreen(self.player.problem, self.plotter.braille))

    async def action_edit(self) -> None:
        before = [*self.unsaved]

        def changed(problem: Problem, is_saved: bool) -> None:
            self.unsaved = before if is_saved else [*before, problem]
            self.load(problem)

        try:
            await self.open(EditorScreen(self.player.problem, self._own_plotter(), changed))
        except InputError as error:
            self.remark(str(error))

    async def action_sweep(self) -> None:
        await self.open(SweepScreen(self.player.problem, self.load))

    async def action_practise(self) -> None:
        from tui.screens.practice import PracticeScreen

        def left(problem: Problem, step: int) -> None:
            if problem is self.player.problem:
                self.player.seek(Until(step))

        start = 0 if self.player.at_end else self.player.state.step
        await self.open(PracticeScreen(self.player.problem, start, self._own_plotter(), left))
