"""The plot in characters, on standard output."""

import shutil
import sys
from functools import partial

from rich.color import ColorSystem

from engine.base.numbers import brief
from engine.base.words import printable
from engine.explaining.arithmetic import equation
from engine.learning.run import Run
from engine.learning.state import Until
from engine.picturing.choice import Choice
from engine.picturing.scene import subject_at
from engine.playback.history import History
from engine.writing.pictures import Captions
from tui.cli.output import emit, output_charset
from tui.drawing import styled
from tui.widgets.chart import draw_chart
from tui.widgets.plot import Plotter, draw_update

WIDEST, TALLEST, CHART_HEIGHT = 100, 32, 6


def print_plot(
    run: Run, step: int, choice: Choice, captions: Captions, ascii_only: bool | None
) -> None:
    problem, state, charset = run.problem, run.state(Until(step)), output_charset(ascii_only)
    colours = charset.colours if sys.stdout.isatty() else 0
    columns, lines = shutil.get_terminal_size()
    size = max(30, min(columns, WIDEST)), max(10, min(lines - 2, TALLEST))
    history = History(run)
    update = history.last_update(state.step) if "update" in choice.show else None
    state = update.after if update else state
    subject = subject_at(run, state, choice)
    weights = subject.weights
    if "history" in choice.show and state.corrections:
        before = run.state(Until(corrections=state.corrections - 1))
        subject = subject._replace(earlier=[("", problem.weights(before.w))])
    plotter = Plotter(colours)
    plotter.marks_grow = bool(colours)  # in a file, a block of marks would pass for more rows
    plotter.aim(problem, [weights] if problem.given.width > 2 else history.opening_lines()[-1:])
    plotter.rename([*map(printable, captions.axes)])
    picture = [styled.line(" ", (captions.title, styled.BOLD))] if captions.title else []
    picture += plotter.draw(subject, None, size, f"step {state.step:,}")
    if plotter.space.has_equation:
        picture.append(styled.line(" ", equation(problem, weights, partial(brief, width=8), 4)))
    if update:
        picture += draw_update(update, plotter.palette, False, min(size[0], 44), 16)
    if "curve" in choice.layers(problem):
        picture += draw_chart(problem, history.bars(state), state.epoch, (size[0], CHART_HEIGHT))
    system = {256: ColorSystem.EIGHT_BIT, 16: ColorSystem.STANDARD}.get(colours)

    def written(line: styled.Line) -> str:
        parts = ((charset.translate(text), style or styled.PLAIN) for text, style, _ in line)
        return "".join(style.render(text, color_system=system) for text, style in parts).rstrip()

    emit(map(written, picture))
