"""Where, in a program's `@step` lines, one run ends and the next begins."""

from collections.abc import Sequence
from itertools import pairwise
from math import isfinite

from engine.checking.conventions import (
    Followed,
    are_parallel,
    at_shown_rates,
    moves_only_between_epochs,
    rows_in,
)
from engine.checking.judge import EVIDENCE
from engine.checking.step_lines import StepLine


def first_of_its_kind(lines: Sequence[StepLine]) -> Sequence[StepLine]:
    """As far as the lines have one shape."""
    shapes = ((len(line.x), len(line.w), line.offset) for line in lines)
    first = next(shapes)
    return lines[: next((n for n, shape in enumerate(shapes, 1) if shape != first), len(lines))]


def next_start(lines: Sequence[StepLine], followed: Followed) -> int | None:
    """Where another run begins: at the first wrong line, or where the very first comes again."""
    for index, (last, line) in enumerate(pairwise(lines[followed.reach - 1 :]), followed.reach):
        is_first = (line.x, line.w) == (lines[0].x, lines[0].w)
        may_start = index == followed.reach or (is_first and _is_far(last, line))
        if may_start and _starts_again(lines, index, followed):
            return index
    return None


def epochs_after_jump(lines: Sequence[StepLine], index: int, rows: int) -> list[Sequence[StepLine]]:
    """From a line that may begin a run; none if it cannot, or if the jump to it is a habit.

    `rows` is the length of an epoch, as all the lines together show it.
    """
    count = len({line.x for line in lines})
    lengths = (rows_in(lines[:index]), count, rows)
    epoch = next((n for n in lengths if index % n == 0 and n >= count), 0)
    if not epoch or lines[index].w == lines[index - 1].w:
        return []
    forgets = index == epoch and lines[index].w == lines[0].w
    jumps = [_change(lines[n - 1], lines[n]) for n in range(epoch, len(lines), epoch)]
    if forgets or jumps.count(_change(lines[index - 1], lines[index])) > 1:
        return []
    return [lines[n : n + epoch] for n in range(index, len(lines), epoch)]


def _starts_again(lines: Sequence[StepLine], index: int, followed: Followed) -> bool:
    """Whether this line, which does not follow from the last, surely begins another run."""
    line, before, targets = lines[index], lines[:index], dict(e.row for e in lines[:index])
    count = len({e.row for e in before})
    if not all(map(isfinite, line.w)) or line.w == before[-1].w or count < 2:
        return False
    comes_round = line.x in targets
    is_at_rest = (
        not any(followed.last["e"]) and comes_round and len({e.w for e in before[-count:]}) == 1
    )
    has_epochs = (epoch := rows_in(before)) < index and index % epoch == 0
    has_other_data = any(targets.get(e.x, e.t) != e.t for e in lines[index : index + count])
    if line.w == lines[0].w or not any(line.w):
        return is_at_rest or has_epochs or has_other_data
    is_fresh = _is_drawn(lines, index) and (is_at_rest or has_epochs)
    is_fresh = is_fresh or (is_at_rest and has_epochs and _is_far(before[-1], line))
    if not is_fresh or len(lines) - index < count:
        return False
    # A batch is at rest in every epoch, and a wrong sum looks like a fresh start.
    if has_other_data or not moves_only_between_epochs(before, epoch):
        return True
    rest = followed.convention._replace(lines=followed.convention.lines[index:])
    has_settled = followed.last["new"] == followed.last["w"]
    return has_settled and any(each.updates >= EVIDENCE for each in at_shown_rates(rest))


def _is_drawn(lines: Sequence[StepLine], index: int) -> bool:
    """Whether all of a line's weights are new, as if they were drawn afresh."""
    last, line = lines[index - 1 : index + 1]
    are_new = all(a != b for a, b in zip(line.w[: len(line.x)], last.w, strict=False))
    return are_new and _is_far(last, line)


def _is_far(last: StepLine, line: StepLine) -> bool:
    """Whether the weights change as no multiple of the last row could change them."""
    change = _change(last, line)
    if not any(last.x):
        return any(change[: len(last.x)])
    return len(last.x) == 1 or not are_parallel(change, last.x)


def _change(last: StepLine, line: StepLine) -> list[float]:
    """Without the noise of floats."""
    return [round(new - old, 9) for old, new in zip(last.w, line.w, strict=True)]
