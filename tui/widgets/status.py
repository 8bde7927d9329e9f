"""The status line: the data, the step, the line, and what the player is doing."""

from functools import partial

from engine.base.numbers import for_the_eye
from engine.explaining.arithmetic import equation, network_name
from engine.picturing.scene import KEPT
from engine.playback.events import Moved, Progressed
from tui.drawing import styled
from tui.drawing.styled import Line
from tui.widgets.explanation import DETAIL, outcome_style


def draw_status(moved: Moved, right: Line, width: int, conceals: bool = False) -> Line:
    """`right` stands at its far end, and `conceals` hides the run's length."""
    state, end, problem = moved.state, None if conceals else moved.end, moved.problem
    total = f"/{end.state.step}" if end and not (moved.at_end and state.step > 999) else ""
    step = f"step {state.step}", styled.BOLD
    place = styled.line("  ", step, f"{total}  epoch {state.epoch}   ")
    if styled.length(place + right) + 5 > width:
        place = place[:2]
    room = width - styled.length(place + right)
    name = styled.shorten(problem.data.name, max(3, min(24, room - 2)))
    left = styled.line((f" {name} ", styled.TITLE), place)
    room = width - styled.length(left + right) - 1
    whose = f"{KEPT[problem.settings.keep][4:]}: " if moved.shows_result else ""
    is_endless = problem.settings.has_loss or (whose and problem.settings.keep == "average")
    for_endless = partial(for_the_eye, places=4)
    ways = ((for_endless if is_endless else spell, most) for spell, most in DETAIL)
    written = (whose + equation(problem, moved.weights, *way) for way in ways)
    if not problem.is_perceptron:
        written = (text for text in [network_name(problem)])
    line = next((text for text in written if len(text) <= room), "")
    return styled.spread(styled.line(left, line), right, width)


def activity(moved: Moved, scanning: Progressed | None) -> Line:
    if scanning:
        where = f"scanning {scanning.share:.0%}, epoch {scanning.epoch:,}"
        return styled.line((where, styled.NOTE), " ", ("Esc", styled.KEY), " stops ")
    if moved.is_before:
        return styled.line((" before the update ", styled.NOTE + styled.CURSOR + styled.BOLD))
    if moved.at_end and moved.end:
        badge = outcome_style(moved.end) + styled.CURSOR + styled.BOLD
        return styled.line((f" {moved.end.outcome} ", badge))
    mode = ("playing", styled.GOOD) if moved.playing else ("paused", styled.DIM)
    return styled.line(mode, (f" {moved.speed:,}/s ", styled.DIM))
