"""The flag panel: each pattern in this epoch and, apart from that, under the present weights."""

from contextlib import suppress
from itertools import groupby

import numpy as np

from engine.base.errors import InputError
from engine.base.numbers import brief, to_places
from engine.base.words import share
from engine.data.dataset import numbered_inputs
from engine.explaining.columns import Flag, cell_text
from engine.explaining.evaluation import Evaluated, evaluate, target_texts
from engine.learning.loop import RIGHT
from engine.picturing.scene import KEPT
from engine.playback.events import Moved
from tui.drawing import styled
from tui.drawing.styled import Line

LISTED_INPUTS = 4
LOOKS = {
    Flag.PASSED: ("[ok]", "=", styled.GOOD),
    Flag.CORRECTED: ("[!!]", "!", styled.MISTAKE),
    Flag.WAITING: ("[  ]", "·", styled.DIM),
}


def draw_flags(
    moved: Moved, current: int | None, size: tuple[int, int], conceals: bool
) -> list[Line]:
    """`current` is the row to point at, and `conceals` hides which rows are right now."""
    width, height = size
    test, count, room = moved.problem.data.test, len(moved.wrong), height - 2
    scores = ""
    if test and moved.test_wrong is not None:
        scores = f"test {share(moved.test_wrong, len(test.rows))} wrong"
    title = styled.heading(f"flags, epoch {moved.state.epoch}", width, scores)
    if moved.flags and count <= room:
        return [title, *_list(moved, current, width, width < 44, conceals)]
    if moved.flags and count <= 2 * room and width >= 40:
        header, *rows = _list(moved, current, width // 2, True, conceals)
        half = (len(rows) + 1) // 2
        columns = [header, *rows[:half]], [header, *rows[half:]]
        return [title, *styled.side_by_side(*columns, width // 2)]
    return _map(moved, scores, width, height)[: -1 if conceals else None]


def _list(moved: Moved, current: int | None, width: int, terse: bool, conceals: bool) -> list[Line]:
    problem, data, rows = moved.problem, moved.problem.data, range(len(moved.wrong))
    titles = " flag now  " if terse else "   this epoch       " + _whose(moved)
    names, cells = ["row"], [[str(row + 1)] for row in rows]
    if data.width <= LISTED_INPUTS:
        inputs = [[brief(x, 5) for x in data.x(row)] for row in rows]
        needed = sum(max(2, *map(len, column)) + 1 for column in zip(*inputs, strict=True))
        if needed + 5 + len(titles) <= width:
            names, cells = [*numbered_inputs(data.width)], inputs
    table, targets = [[*names, " t"]], target_texts(problem)
    table += [[*cells[row], targets[data.sides[row]]] for row in rows]
    header, *patterns = styled.tabulate(table)
    answers = [""] * len(rows)
    if not problem.is_perceptron and not terse and not conceals and len(header) + 37 <= width:
        with suppress(InputError):
            answers = [_answer(row) for row in evaluate(problem, moved.weights, data)]
    lines = [styled.line((f"  {header}{titles}", styled.BOLD))]
    for row, flag in enumerate(moved.flags):
        box, _, style = LOOKS[flag]
        said = f" {box} " if terse else f"   {box} {flag.value:12}"
        now = ("wrong", styled.MISTAKE) if moved.wrong[row] else ("right", styled.GOOD)
        now = ("?", styled.DIM) if conceals else now
        pattern = f"{'>' if row == current else ' '} {patterns[row]}"
        lines.append(styled.line(pattern, (said, style), now, (answers[row], styled.DIM)))
    return lines


def _whose(moved: Moved) -> str:
    return KEPT[moved.problem.settings.keep] if moved.shows_result else "these weights"


def _answer(row: Evaluated) -> str:
    texts = (cell_text(y) if y is None or type(y) is int else to_places(y, 2) for y in row.y)
    return f"  y = {','.join(texts)}"


def _map(moved: Moved, scores: str, width: int, height: int) -> list[Line]:
    """A cell for each step of the epoch, or for each few steps."""
    total, across = moved.problem.epoch_length, max(1, width - 2)
    per_cell = -(-total // (across * max(1, height - 3)))
    mistakes = np.frombuffer(moved.verdicts, np.uint8) != RIGHT
    corrected = np.logical_or.reduceat(mistakes, np.arange(0, len(mistakes), per_cell))
    flags = [Flag.CORRECTED if each else Flag.PASSED for each in corrected.tolist()]
    flags += [Flag.WAITING] * (-(-total // per_cell) - len(flags))
    aside = f"{per_cell:,} rows a cell" if per_cell > 1 else ""
    lines = [styled.heading(f"flags, epoch {moved.state.epoch}", width, aside)]
    for start in range(0, len(flags), across):
        runs = groupby(LOOKS[flag][1:] for flag in flags[start : start + across])
        lines.append(
            styled.line(" ", *((mark * len([*run]), style) for (mark, style), run in runs))
        )
    made = int(mistakes.sum())
    counts = len(mistakes) - made, made, total - len(mistakes)
    pairs = zip(LOOKS.items(), counts, strict=True)
    tally = [(f" {mark} {n:,} {flag.value} ", style) for (flag, (_, mark, style)), n in pairs]
    wrong = moved.wrong.count(1)
    now = (f"{wrong:,} wrong", styled.BAD if wrong else styled.GOOD)
    rest = f" of {len(moved.wrong):,}; {scores}" if scores else f" of {len(moved.wrong):,} rows"
    return [*lines, styled.line(*tally), styled.line(f" {_whose(moved)}: ", now, rest)]
