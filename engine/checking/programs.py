"""The verdict on a program, from its `@step` lines alone."""

from collections.abc import Iterator, Sequence
from itertools import pairwise, product
from math import inf
from operator import mul
from typing import Any, NamedTuple

from engine.base.errors import Refusal
from engine.base.numbers import Exact, rounded, significant
from engine.base.words import listed
from engine.checking.conventions import (
    Convention,
    Followed,
    Precision,
    at_shown_rates,
    follow,
    layouts,
    moves_in,
    moves_only_between_epochs,
    rows_in,
)
from engine.checking.judge import EVIDENCE
from engine.checking.misconceptions import OneCause, wrong_rules
from engine.checking.replay import unlike
from engine.checking.several_runs import epochs_after_jump, first_of_its_kind, next_start
from engine.checking.step_lines import STEP_LINE, StepLine, read_lines
from engine.learning.problem import Problem
from engine.learning.rules import RULES
from engine.learning.settings import AT_ZERO, DEFAULTS, Settings
from engine.reading.files import File

COARSE = 10  # an update must be so many times the last digit printed
EPOCHS_TRIED = 3  # after a jump, for a fault inside one of them
NO_UPDATE = "Start from weights that get a row wrong, and print a line for every row."
_CONVENTIONAL = ("rate", "fixed", "at_zero", "band", "bipolar", "update", "batch")


class ProgramRun(NamedTuple):
    followed: Followed  # under the settings asked for, as far as they go
    cause: OneCause | None = None
    fault: str = ""  # what else is wrong with it
    has_known_rate: bool = True  # not if it was read from an update that is itself wrong

    @property
    def is_right(self) -> bool:
        return self.followed.is_whole and not self.fault

    @property
    def lines(self) -> Sequence[StepLine]:
        return self.followed.convention.lines


def judge_program(
    file: File, asked: Settings, named: set[str], problem: Problem | None
) -> list[ProgramRun]:
    """Its runs, up to the first that is wrong. The first is held to the settings `named`.

    Raises Refusal where the lines do not settle it.
    """
    rest, places = read_lines(file)
    printed, runs = Precision.printed(places), list[ProgramRun]()
    held = {field: getattr(asked, field) for field in _CONVENTIONAL if field in named}
    held |= {"batch": False} if asked.restarts else {}
    try:
        while rest and (not runs or runs[-1].is_right):
            runs.append(_first_run(first_of_its_kind(rest), printed, held))
            rest = rest[len(runs[-1].lines) :]
            held = {"update": asked.update} if "update" in named else {}
        if all(run.is_right and not run.followed.updates for run in runs):
            raise Refusal(
                "its lines show no update and need none, so they show nothing.", NO_UPDATE
            )
    except Refusal as refusal:
        raise Refusal(f"{file.name} is not judged: {refusal}", refusal.remedy) from None
    if runs[0].is_right and (fault := unlike(runs[0].followed.convention, asked, named, problem)):
        return [runs[0]._replace(fault=fault)]
    return runs


def _first_run(lines: Sequence[StepLine], printed: Precision, held: dict[str, Any]) -> ProgramRun:
    search = _Search(lines, printed, held)
    best = search.right()
    if not best.is_whole and (end := next_start(lines, best)):
        search = _Search(lines := lines[:end], printed, held)
        best = search.right()
    if best.is_whole:
        search.refuse_if_unproven(best)
        return ProgramRun(best)
    free = _Search(lines, printed, {}, any_fixed=True)
    if (other := free.right()).explains:
        return ProgramRun(best, OneCause(other.convention.settings))
    if rules := search.wrong_rules():
        # Its conventions show best where it goes wrong.
        convention = next(iter(rules.values()))._replace(wrong_rule=None, precision=printed)
        return ProgramRun(follow(convention), OneCause(convention.settings, tuple(rules)))
    other = free.furthest(free.conventions([name for name in RULES if RULES[name].every_row]))
    if other.explains:
        return ProgramRun(best, OneCause(other.convention.settings))
    has_rate = "rate" in held or best.updates > 0
    free.refuse_if_it_may_be_right(best, has_rate)
    return ProgramRun(best, has_known_rate=has_rate)


class _Search:
    """Among the conventions for some lines. `held` are the settings that the user has given."""

    def __init__(
        self,
        lines: Sequence[StepLine],
        printed: Precision,
        held: dict[str, Any],
        any_fixed: bool = False,
    ) -> None:
        self._lines, self._printed, self._held = lines, printed, held
        # A bias that never moves is likelier forgotten than fixed, unless the run does without.
        last = lines[-len({line.x for line in lines}) - 1 :]
        is_at_rest = len({line.w for line in last}) == 1
        may_be_fixed = any_fixed or lines[0].offset == "theta" or (lines[0].offset and is_at_rest)
        self._fixed = (False, True) if may_be_fixed else (False,)
        self._layouts, self._epoch = list(layouts(lines)), rows_in(lines)
        self._shows_batch = any(moves_in(lines)) and moves_only_between_epochs(lines, self._epoch)

    def conventions(self, updates: Sequence[str] = ("error", "target")) -> list[Convention]:
        """The usual ones first."""
        targets, found = {line.t for line in self._lines}, {}
        codings = [-1 in targets] if targets != {1} else [False, True]
        ways = product((False, True), self._fixed, self._layouts, codings, updates, AT_ZERO)
        for batch, fixed, (lines, is_bias, layout), bipolar, update, at_zero in ways:
            # In -1 and +1 the two rules differ only in what they add at a tie.
            if update != "target" or (bipolar and at_zero == "mistake"):
                own: dict[str, Any] = {
                    "bipolar": bipolar,
                    "update": update,
                    "at_zero": at_zero,
                    "batch": batch,
                }
                own |= {"fixed": fixed or layout == "it has no offset"}
                settings = DEFAULTS._replace(bias=0 if is_bias else None, **own | self._held)
                found[settings, layout] = Convention(settings, lines, self._epoch, layout)
        return [*found.values()]

    def furthest(self, conventions: Sequence[Convention]) -> Followed:
        """Of those that reach as far, the first that leaves the fewest ties to rounding."""
        best: Followed | None = None
        for precision in (Precision(), self._printed):
            for convention in (each._replace(precision=precision) for each in conventions):
                tries = [follow(convention)] if "rate" in self._held else at_shown_rates(convention)
                for each in tries:
                    best = max(best or each, each, key=self._merit)
                    if best.is_whole and not best.rounded_ties:
                        return best
            if best and best.is_whole:
                break
        assert best is not None
        return best

    def _merit(self, followed: Followed) -> tuple[int, int]:
        """A rare convention must be borne out before it may put off the first wrong step."""
        settings, layout = followed.convention.settings, followed.convention.layout
        is_rare = bool(self._lines[0].offset and (settings.fixed or layout))
        is_rare |= settings.batch and not self._shows_batch
        is_borne_out = followed.is_whole or followed.updates >= EVIDENCE or not is_rare
        return followed.reach * is_borne_out, -followed.rounded_ties

    def right(self) -> Followed:
        """A band comes last, since a wrong rule may look like one."""
        best = self.furthest(self.conventions())
        if best.is_whole or self._held.keys() & {"band", "at_zero"}:
            return best
        banded = [
            each.changed(band=band, at_zero=DEFAULTS.at_zero)
            for each in self.conventions()
            if each.settings.at_zero == "mistake" and (band := _band(each))
        ]
        other = self.furthest(banded) if banded else best
        return other if other.is_whole and not self.wrong_rules() else best

    def wrong_rules(self, updates: int = EVIDENCE) -> dict[str, Convention]:
        """Those that give all the lines, over so many updates or more, by name."""
        every, ways = self.conventions(), dict[str, list[Convention]]()
        plain = [each for each in every if self._shows_batch or not each.settings.batch]
        plain = [each for each in plain if not each.settings.fixed] or every
        if self._lines[0].offset:  # then its name is believed
            plain = [each for each in plain if each.layout == plain[0].layout]
        for nth, (name, _) in enumerate(wrong_rules(plain[0].worksheet(), plain[0].settings)):
            ways.setdefault(name, []).extend(each._replace(wrong_rule=nth) for each in plain)
        best = ((name, self.furthest(own)) for name, own in ways.items())
        return {name: f.convention for name, f in best if f.is_whole and f.updates >= updates}

    def refuse_if_unproven(self, whole: Followed) -> None:
        """Lines that all follow may still hide a fault."""
        convention = whole.convention
        is_coarse = COARSE * 2 * self._printed.w > convention.settings.rate and whole.updates
        if is_coarse and not follow(convention._replace(precision=Precision())).is_whole:
            raise Refusal("its weights have too few digits to show the updates; print more.")
        if convention.settings.batch and not (whole.sums or "batch" in self._held):
            raise Refusal(
                "its weights stay put after a mistake, as a batch's do, but no update is a sum of "
                "several. Say which it is meant to be, with --batch or --no-batch."
            )
        if convention.settings.band and whole.updates < EVIDENCE and "band" not in self._held:
            raise Refusal("its one update is right only with a band. If it has one, give --band.")
        # Where the offset never decides a row, taking it off looks just like a wrong sign.
        is_named = self._lines[0].offset
        is_turned = convention.layout if is_named else not convention.settings.uses_bias
        is_unproven = is_named and whole.updates < EVIDENCE
        if is_turned and (is_unproven or "offset-sign" in self.wrong_rules(updates=1)):
            raise Refusal(
                "its offset may move the wrong way. Print it as b= if net adds it, or as theta= if "
                "net subtracts it; if you did, that is the bug."
            )

    def refuse_if_it_may_be_right(self, best: Followed, has_rate: bool) -> None:
        """A right program may print the line in another place, or have a habit that it hides."""
        if self._may_start_again(best.reach):
            cells = zip(
                best.convention.worksheet().stages["w"].cells, best.last["new"], strict=True
            )
            due = [f"{cell} = {value:.8g}" for cell, value in cells]
            raise Refusal(
                f"line {self._lines[best.reach].number} either begins another run, or follows a "
                "wrong update. Print one run at a time; if it is one, that update is the bug"
                + (f", and should give {listed(due, 4)}." if has_rate else ".")
            )
        early = [line._replace(w=last.w) for last, line in pairwise(self._lines)]
        if early[1:] and _Search(early, self._printed, {}).right().explains:
            fault = "it prints each line after the update. Print, before each update:"
            raise Refusal(fault, STEP_LINE)
        for convention in (each._replace(precision=self._printed) for each in self.conventions()):
            if convention.settings.batch and _has_own_pace(convention):
                raise Refusal(
                    "its updates point the right way, but its rate changes or it sums some rows. "
                    "Try it with one rate, and a row at a time."
                )
            if not convention.settings.batch and (edge := _own_edge(convention)):
                raise Refusal(
                    f"it turns at a net {edge}, not at 0. If that is a threshold, print it as "
                    "theta=, or take it off b; if not, that is the bug."
                )

    def _may_start_again(self, index: int) -> bool:
        """Whether a first wrong line may begin a run, since no epoch after it shows a bug."""
        epochs = epochs_after_jump(self._lines, index, self._epoch)
        moving = (each for each in epochs[:EPOCHS_TRIED] if any(moves_in(each)))
        return bool(epochs) and all(
            _Search(each, self._printed, {}).right().is_whole for each in moving
        )


def _margins(convention: Convention) -> Iterator[tuple[int, float, bool]]:
    """For each line but the last: its side, its net, and whether the weights then move."""
    sign = convention.settings.notation.sign
    for line, following in pairwise(convention.lines):
        yield line.side, sum(map(mul, line.w, (*line.x, sign))), line.w != following.w


def _band(convention: Convention) -> Exact | None:
    """The roundest band that has the rows that teach inside it, and some others outside."""
    margins = [(side * net, moves) for side, net, moves in _margins(convention)]
    inside = max((margin for margin, moves in margins if moves), default=0)
    outside = min((margin for margin, moves in margins if not moves), default=0)
    if not 0 < inside < outside < inf:
        return None
    rounds = (significant(inside, digits, "ROUND_CEILING") for digits in range(1, 10))
    return next((band for band in rounds if band < outside), None)


def _has_own_pace(convention: Convention) -> bool:
    """Whether each update is the sum of the changes since the last, at a rate of its own."""
    lines = convention.lines
    ends = [0, *moves_in(lines)]
    parts = (convention._replace(lines=lines[a : b + 1], epoch=b - a) for a, b in pairwise(ends))
    return len(ends) > EVIDENCE and all(
        any(each.is_whole for each in at_shown_rates(part)) for part in parts
    )


def _own_edge(convention: Convention) -> str:
    """Where it turns, if that is not at 0 and each update is that of a mistake, at one rate."""
    marks = [(net, (side > 0) != moves) for side, net, moves in _margins(convention)]
    silent = max((net for net, fires in marks if not fires), default=inf)
    fires = min((net for net, fires in marks if fires), default=-inf)
    if not -inf < silent < fires < inf or silent <= 0 <= fires:
        return ""
    any_y = convention._replace(precision=convention.precision._replace(frees_y=True))
    is_right = any(each.is_whole and each.updates for each in at_shown_rates(any_y))
    return f"between {rounded(silent, 3)} and {rounded(fires, 3)}" if is_right else ""
