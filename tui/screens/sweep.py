"""Many runs of the present problem, side by side. Any of them opens in the stepper."""

from collections.abc import Callable
from dataclasses import replace

from engine.base.errors import InputError
from engine.base.jobs import in_background
from engine.base.numbers import rounded
from engine.learning.problem import Problem
from engine.sweeps import Sweep, Trial
from engine.writing.results import columns_of_text
from engine.writing.sweep_reports import MEASURES, bars, histograms, summary_rows
from tui.dialogs.form import FormField, Question
from tui.drawing import styled
from tui.drawing.styled import Line
from tui.screens.side_screen import SideScreen, side_keys
from tui.terminal.base import start_job
from tui.terminal.keys import Key, pair
from tui.widgets.chart import BAR

LISTED_GROUPS = 5
PAGE_OF_RUNS = 10
UNSET = {
    "vary": "nothing; or rate=0.1,1 keep=last,best",
    "runs": "100 in each group, each with its own seed",
}


class SweepScreen(SideScreen):
    KEYS = (
        pair("down,j", "up,k", "pick", "Next, previous run", ("Up/Down", "run")),
        pair("pagedown", "pageup", "page", "Ten runs on, back"),
        pair("G,end", "g,home", "jump", "The last run listed, the first"),
        pair("right,tab", "left,shift+tab", "group", "Next, previous group", ("Tab", "group")),
        Key("enter", "open", "Open this run in the stepper", ("Enter", "open it")),
        Key("s", "settings", "Choose what to vary, and how many runs", ("s", "change the sweep")),
        *side_keys(),
    )

    def __init__(self, problem: Problem, on_open: Callable[[Problem, str], None]) -> None:
        super().__init__()
        self.problem, self._on_open = problem, on_open
        self._asked = {"runs": "", "vary": ""}
        self._plan(self._asked)
        if not self._sweep.is_random:  # then the order is what there is to vary
            self._plan({"runs": "", "vary": "order=shuffle-once"})

    def _plan(self, asked: dict[str, str]) -> None:
        typed = self.problem.settings.texts()
        self._sweep = Sweep(self.problem.source, typed, asked["vary"].split(), asked["runs"])
        self._asked, self._group, self._picked, self._error = asked, 0, 0, ""
        self._catch_up()

    def _catch_up(self) -> None:
        """Copies the results, since the job goes on adding to the originals."""
        self._done = [replace(each, trials=[*each.trials]) for each in self._sweep.groups]
        self.redraw()

    def on_mount(self) -> None:
        start_job(self, self._carry_out, exclusive=True)

    async def _carry_out(self) -> None:
        ticker = self.set_interval(0.3, self._catch_up)
        try:
            await in_background(self._sweep.carry_out)
        except InputError as error:
            self._error = str(error)
        finally:
            ticker.stop()
        self._catch_up()

    @property
    def _trials(self) -> list[Trial]:
        """The worst first."""
        measure = self._sweep.measure
        trials = self._done[self._group].trials
        return sorted(trials, key=lambda trial: -(getattr(trial, measure) or 0))

    # Keys

    def action_pick(self, way: int) -> None:
        self._picked = max(0, min(self._picked + way, len(self._done[self._group].trials) - 1))

    def action_page(self, way: int) -> None:
        self.action_pick(way * PAGE_OF_RUNS)

    def action_jump(self, way: int) -> None:
        self.action_pick(way * self._sweep.runs)

    def action_group(self, way: int) -> None:
        self._group, self._picked = (self._group + way) % len(self._done), 0

    def action_open(self) -> None:
        if trials := self._trials:
            group, seed = self._done[self._group], trials[self._picked].seed
            varied = f"{group.label}, " if group.varied else ""
            remark = f"From the sweep: {varied}seed {seed}. G goes to its end."
            self._on_open(group.problem(seed), remark)
            self.action_close()

    async def action_settings(self) -> None:
        def accept(values: dict[str, str]) -> None:
            self._plan(values)
            self.on_mount()

        fields = [FormField(name, value=self._asked[name], unset=UNSET[name]) for name in UNSET]
        await self.app.push_screen(Question("Sweep", fields, accept))

    # Drawing

    def body(self, width: int, height: int) -> list[Line]:
        sweep, done = self._sweep, sum(len(group.trials) for group in self._done)
        state = f"{done:,} of {sweep.total:,} runs ", styled.NOTE
        state = (f"{done:,} runs ", styled.GOOD) if done == sweep.total else state
        title = styled.line((" sweep ", styled.TITLE), f"  {self.problem.data.name}")
        lines = [styled.spread(title, styled.line(state), width)]
        if done:
            lines += self._draw_groups(width)
            lines += self._draw_runs(width, height - len(lines))
        if self._error:
            lines[1:] = styled.wrap((self._error, styled.BAD), width)
        return lines

    def _draw_groups(self, width: int) -> list[Line]:
        shown = styled.window(range(len(self._done)), self._group, LISTED_GROUPS)
        groups, measure = [self._done[index] for index in shown], self._sweep.measure
        header, *rows = columns_of_text(summary_rows(groups))
        lines = [
            styled.heading("groups", width, "mean (standard deviation)"),
            styled.line((f" {header}", styled.BOLD)),
        ]
        lines += map(styled.choice, rows, (index == self._group for index in shown))
        label = min(width // 3, max(len(group.label) for group in groups))
        room = max(4, width - label - 4)
        low, high, _, counts = histograms(groups, measure, room)
        lines.append(styled.heading(f"{MEASURES[measure]} in each run", width))
        for group, own in zip(groups, counts, strict=True):
            name = f" {styled.shorten(group.label, label):{label}}  "
            lines.append(styled.line(name, (bars(own, room), BAR)))
        least, span = rounded(low, 4), len(bars(counts[0], room))
        most = rounded(high, 4).rjust(span - len(least) - 1)
        scale = f"{least} {most}" if high > low else least
        return [*lines, styled.line((" " * (label + 3) + scale, styled.DIM))]

    def _draw_runs(self, width: int, height: int) -> list[Line]:
        trials, measure = self._trials, MEASURES[self._sweep.measure]
        shown = styled.window(range(len(trials)), self._picked, height - 2)
        table = [["seed", "outcome", "epochs", "steps", "corrections", "wrong"]]
        table[0] += ["test error"] if trials and trials[0].test_error is not None else []
        for trial in (trials[index] for index in shown):
            counts = trial.epochs, trial.steps, trial.corrections, trial.wrong
            error = [] if trial.test_error is None else [rounded(trial.test_error, 3)]
            table.append([str(trial.seed), trial.outcome, *(f"{n:,}" for n in counts), *error])
        header, *rows = styled.tabulate(table, 3)
        title = styled.heading(f"runs, most {measure} first", width)
        picked = map(
            styled.choice, (f" {row} " for row in rows), (n == self._picked for n in shown)
        )
        return [title, styled.line((f"  {header}", styled.BOLD)), *picked]
