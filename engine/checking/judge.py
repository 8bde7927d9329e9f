"""Judges a sheet's records under one reading.

A cell is right if it follows from the run, or from the sheet's own earlier numbers. So a slip that
is carried on correctly is one slip, and so is one that is not carried on.
"""

from collections.abc import Container, Sequence
from dataclasses import dataclass, field
from decimal import Decimal, localcontext
from functools import partial
from typing import NamedTuple

from engine.checking.fields import SheetCell, SheetField
from engine.checking.quantities import COUNTED, ERRORS, GIVEN, Quantity, with_changed
from engine.checking.walk import Facts, Place, Walk
from engine.checking.written import Fit, Sign, Tolerance, Written, is_same
from engine.learning.keeping import result
from engine.learning.neuron import Scalar
from engine.learning.problem import Problem
from engine.learning.state import State
from engine.learning.worksheet import EXACT, Numbers, Worksheet, as_decimal

NOTHING = object()  # a quantity that a record does not have, as an epoch has no net
WEIGHTS = ("w", "new", "kept")
WHOLE = (*COUNTED, "mistakes", "passed")  # never rounded
EVIDENCE = 2  # updates, for a wrong rule or for a number that is read off the sheet
SMOOTH_CHANGE = 0.02  # about what a smooth update comes to
FEWEST_CARRIED = 3  # decimals; with fewer, a unit of the last is no longer small

Entries = list[tuple[int, Written, Quantity]]  # each number's field, cell and likeliest meaning


class Reading(NamedTuple):
    """The few things that names leave open."""

    unit: str = "step"  # or "correction" or "epoch": what a record is
    are_new: bool = False  # whether weights are from after the update
    asides: frozenset[int] = frozenset()  # records that only show the weights as they stand
    steps: Sequence[int] = ()  # those that the first records stand for, where a counter says so
    rows: Sequence[int] = ()  # in the sheet's own order
    e_sign: int = 1  # -1 where every e is from y - t, as many books have their delta
    places: int = 0  # the decimals that a handout asks for

    def records_to(self, place: Place | State) -> int:
        """How many records lead to this place."""
        return place.corrections if self.unit == "correction" else getattr(place, self.unit)


class Slip(NamedTuple):
    record: int
    field: SheetField
    quantity: Quantity
    found: Written
    tolerance: Tolerance
    due: Scalar
    facts: Facts  # the record, worked with the sheet's own numbers
    earlier: Facts | None

    @property
    def name(self) -> str:
        return self.quantity.name.removeprefix("new ")


class JudgedRecord(NamedTuple):
    number: int  # in the reading's unit
    has_update: bool
    is_clean: bool  # whether the sheet's own run ends with it
    before: Place  # by the sheet's own numbers
    after: Place


@dataclass
class Judgement:
    fields: Sequence[SheetField]
    reading: Reading
    walk: Walk
    meanings: list[list[Quantity]]  # those that are left for each field; none if it fits nothing
    records: dict[int, JudgedRecord] = field(default_factory=dict)
    slips: list[Slip] = field(default_factory=list)
    unanswered: dict[int, int] = field(default_factory=dict)  # cells, by record
    rounded: set[int] = field(default_factory=set)  # fields
    unusual: dict[int, int] = field(default_factory=dict)  # records against a field's usual meaning

    @property
    def faulty(self) -> set[int]:
        return {slip.record for slip in self.slips}

    @property
    def shows_weights(self) -> bool:
        return any(own[0].stage in (*WEIGHTS, "dw") for own in self.meanings if own)

    @property
    def sound(self) -> list[JudgedRecord]:
        """The records that are whole and right."""
        unsound = self.faulty | self.unanswered.keys()
        return [own for index, own in self.records.items() if index not in unsound]

    @property
    def moves_weights(self) -> bool:
        return any(own.before.w != own.after.w for own in self.records.values())

    @property
    def right_updates(self) -> int:
        return sum(own.has_update for own in self.sound)

    @property
    def has_evidence(self) -> bool:
        """The numbers of a smooth update never agree by chance, so there one is enough."""
        return self.right_updates >= (1 if self.walk.problem.settings.is_smooth else EVIDENCE)


def value_of(quantity: Quantity, facts: Facts) -> Scalar:
    try:
        value = facts[quantity.stage][quantity.part]
    except LookupError:
        return NOTHING
    if value is None or (quantity.sign == 1 and not quantity.shift):
        return value
    return value * quantity.sign + quantity.shift


class Interpretation(NamedTuple):
    """One way to take a sheet: what its fields may mean, and the rule that it is held to."""

    fields: Sequence[SheetField]
    meanings: list[list[Quantity]]  # of each field, the usual one first
    reading: Reading
    problem: Problem
    wrong_rule: Worksheet | None = None

    def without(self, meanings: Container[Quantity]) -> "Interpretation":
        """Each field that has another meaning loses these. A constant is no other meaning."""
        left = (
            [q for q in own if q not in meanings and q.stage != "constants"]
            for own in self.meanings
        )
        return self._replace(meanings=[a or b for a, b in zip(left, self.meanings, strict=True)])

    def judge(
        self, most_faulty: int = 0, places_all: bool = True, follows: bool = True
    ) -> Judgement | None:
        """None once more records have slips, or if `places_all` and a field fits nothing.

        Unless it `follows` the sheet's own numbers, each cell is held to the run alone.
        """
        try:
            with localcontext(EXACT):
                return _Judge(self, follows).judge(most_faulty, places_all)
        except ArithmeticError:  # a wrong rule, or a wild slip, may overflow
            return None


def _tolerances(taken: Interpretation) -> list[Tolerance]:
    problem, asked = taken.problem, taken.reading.places
    rate = float(min(problem.settings.rate, 10**300))
    if not problem.settings.is_smooth:
        return [Tolerance(rate, each.places, asked) for each in taken.fields]
    # Smooth numbers are all rounded, and so are the products and stages that go unwritten.
    stages = [own[0].stage if own else "" for own in taken.meanings]
    is_whole = all(stage.name in stages for stage in problem.worksheet.asked[:-1])
    slack = 1 if is_whole else 2 + rate * problem.data.largest / 10**problem.data.places
    most, found = max(each.places for each in taken.fields), []
    for own, stage in zip(taken.fields, stages, strict=True):
        places = max(own.places if own.places > 1 else most, asked)  # closing zeros may be lost
        is_carried = places >= FEWEST_CARRIED and stage not in GIVEN
        found.append(Tolerance(min(rate, SMOOTH_CHANGE), places, asked, slack * is_carried))
    return found


class _Judge:
    def __init__(self, taken: Interpretation, follows: bool) -> None:
        fields, meanings, reading, problem, wrong_rule = taken
        has_flags = any(each.name == "tr1" for each in fields)
        walk = Walk(problem, wrong_rule or problem.worksheet, reading.rows, has_flags)
        if reading.e_sign < 0:
            meanings = with_changed(meanings, ERRORS, sign=-1)
        self._fields, self._walk, self._reading, self._follows = fields, walk, reading, follows
        self._verdict = Judgement(fields, reading, walk, [*meanings])
        self._usual = [each[:1] for each in meanings]
        self._last: list[Written | None] = [None] * len(fields)
        self._tolerances, self._is_smooth = _tolerances(taken), problem.settings.is_smooth
        stages = walk.sheet.stages.values()
        self._whole = {*WHOLE, *(stage.name for stage in stages if stage.holds_classes)}
        self._worked = [i for i, own in enumerate(meanings) if own and own[0].stage not in GIVEN]

    def judge(self, most_faulty: int, places_all: bool) -> Judgement | None:
        verdict, walk, asides = self._verdict, self._walk, self._reading.asides
        move, wanted = getattr(walk, self._reading.unit), iter(self._reading.steps)
        # `kept` leaves out the sheet's rounding, and any slip until that is seen to be carried on.
        # `mended` has the rounding of a smooth sheet, but none of its slips.
        kept = written = mended = walk.start
        earlier: Facts | None = None
        may_hide_digits = walk.problem.settings.has_loss
        for index, found in enumerate(zip(*(each.cells for each in self._fields), strict=True)):
            if index in asides:
                written = self._aside(index, found, kept, written, earlier)
            else:
                if (step := next(wanted, 0)) > kept.step + 1:
                    if not (near := walk.before(kept, step)):
                        return None
                    kept = written = mended = near
                pure = [move(kept)] if written is kept else [move(kept), move(written)]
                before = written
                cells = self._filled(index, found, pure[-1])
                own = whole = self._narrow(cells, pure)
                if own is None:
                    shown = self._shown(cells)
                    own = move(written, partial(self._take, shown))
                    if self._is_smooth:
                        rounded = move(mended, partial(self._take_rounding, shown))
                        pure = [pure[0], rounded, pure[-1]]
                    whole = self._blame(index, shown, pure, own, earlier)
                mended = (pure[1] if pure[2:] else own).place
                kept, written, earlier = (whole or pure[0]).place, own.place, own
                if kept.goes_on_as(written):
                    kept = written = kept if whole else written
                number, has_update = self._reading.records_to(written), any(own.get("dw", ()))
                is_clean = walk.is_clean(written) or walk.is_clean(kept)
                verdict.records[index] = JudgedRecord(number, has_update, is_clean, before, written)
            if verdict.slips and verdict.slips[-1].record == index:
                most_faulty -= 1
                if may_hide_digits and verdict.rounded:
                    self._allow_for_hidden_digits()
                    may_hide_digits = False  # once is enough
            if most_faulty < 0 or (places_all and not all(verdict.meanings)):
                return None
        return verdict

    def _allow_for_hidden_digits(self) -> None:
        """After a slip only the sheet shows its weights, and it may have kept more digits."""
        data, slips = self._walk.problem.data, self._verdict.slips
        in_net = 1 + (data.width * data.largest / 10**data.places + 1) / 2

        def loosened(tolerance: Tolerance, quantity: Quantity) -> Tolerance:
            slack = max(tolerance.slack, in_net if quantity.stage.startswith("net") else 1)
            return tolerance._replace(slack=slack) if tolerance.in_column > 1 else tolerance

        for nth in self._worked:
            self._tolerances[nth] = loosened(self._tolerances[nth], self._usual[nth][0])
        slips[1:] = [
            slip
            for slip in slips[1:]
            if slip.due is NOTHING
            or not loosened(slip.tolerance, slip.quantity).fit(slip.found, slip.due)
        ]

    def _filled(self, index: int, cells: Sequence[SheetCell], facts: Facts) -> list[Written | None]:
        """Each cell as the number that it stands for, or None if it says nothing."""
        if all(type(cell) is Written for cell in cells):
            self._last = [*cells]  # type: ignore[list-item]
            return self._last
        is_begun = any(cells[i] not in (None, Sign.BLANK) for i in self._worked)
        filled, open_cells = [], 0
        for cell, last, own in zip(cells, self._last, self._verdict.meanings, strict=True):
            stage = own[0].stage if own else ""
            is_empty = cell in (Sign.BLANK, Sign.DASH) and is_begun
            if cell is Sign.DITTO or (is_empty and stage in WEIGHTS):
                cell = last or self._unchanged(own, facts)
            elif is_empty and stage in ("dw", "e"):
                cell = Written(Decimal(0))
            is_owed = stage and stage not in GIVEN and cell is not None
            open_cells += bool(is_owed and not isinstance(cell, Written))
            filled.append(cell if isinstance(cell, Written) else None)
        if open_cells:
            self._verdict.unanswered[index] = open_cells
        self._last = [new or old for new, old in zip(filled, self._last, strict=True)]
        return filled

    def _unchanged(self, meanings: list[Quantity], facts: Facts) -> SheetCell:
        """A weight that is left as it was, before the sheet has written it."""
        if not meanings or meanings[0].stage not in WEIGHTS:
            return Sign.BLANK
        return Written(Decimal(as_decimal(value_of(meanings[0]._replace(stage="w"), facts))))

    def _shown(self, cells: Sequence[Written | None]) -> Entries:
        pairs = enumerate(zip(cells, self._verdict.meanings, strict=True))
        return [(nth, cell, own[0]) for nth, (cell, own) in pairs if cell and own]

    def _fit(self, nth: int, cell: Written, quantity: Quantity, due: Scalar) -> Fit:
        if due is NOTHING or (quantity.stage in self._whole and cell.value != due):
            return Fit.WRONG
        return self._tolerances[nth].fit(cell, due)

    def _best(self, nth: int, cell: Written, quantity: Quantity, facts: Sequence[Facts]) -> Fit:
        return max([self._fit(nth, cell, quantity, value_of(quantity, each)) for each in facts])

    def _narrow(self, cells: Sequence[Written | None], pure: list[Facts]) -> Facts | None:
        """Drops the meanings that a cell rules out. Gives the facts if they fit exactly."""
        meanings, first, is_exact = self._verdict.meanings, pure[0], len(pure) == 1
        for nth, (cell, own) in enumerate(zip(cells, meanings, strict=True)):
            if cell is None or not own:
                continue
            if len(own) > 1:
                fitting = [each for each in own if self._best(nth, cell, each, pure)]
                own = meanings[nth] = fitting or own
            usual = self._usual[nth][0]
            if own[0] is not usual and not self._best(nth, cell, usual, pure):
                self._verdict.unusual[nth] = self._verdict.unusual.get(nth, 0) + 1
            due = value_of(own[0], first)
            if is_exact and cell.value != due:
                is_exact = self._fit(nth, cell, own[0], due) is Fit.SAME
        return first if is_exact else None

    def _take(self, shown: Entries, stage: str, due: Numbers) -> Numbers:
        """Goes on with the sheet's own numbers."""
        values, may_be_undecided = [*due], stage == "y" and stage in self._whole
        for nth, cell, quantity in shown:
            if self._follows and quantity.stage == stage and self._fields[nth].name:
                part, sign = quantity.part, quantity.sign
                if cell.value is None:
                    values[part] = None if may_be_undecided else due[part]
                elif not is_same(cell, due[part] and due[part] * sign, 0):
                    values[part] = self._walk.sheet.number(cell.value * sign)
        return tuple(values)

    def _take_rounding(self, shown: Entries, stage: str, due: Numbers) -> Numbers:
        """Goes on with its rounding, but with none of its slips."""
        values = [*due]
        for nth, cell, quantity in shown:
            if quantity.stage == stage and stage not in GIVEN:
                part, sign = quantity.part, quantity.sign
                if self._fit(nth, cell, quantity, due[part] * sign):
                    values[part] = float(cell.value or 0) * sign
                elif self._tolerances[nth].slack:
                    values[part] = round(due[part], self._tolerances[nth].in_column)
        return tuple(values)

    def _blame(
        self, index: int, shown: Entries, pure: Sequence[Facts], own: Facts, earlier: Facts | None
    ) -> Facts | None:
        """Notes the slips. Gives the first of the pure facts that fits all cells, if one does."""
        verdict, sheet = self._verdict, self._walk.sheet
        due = Facts(own | pure[-1], own.walk, own.place)
        if "net" in own or "y" in own:
            due |= {name: sheet.due(name, own) for name, s in sheet.stages.items() if s.work}
        # All cells are held to one line of working, or any number would fit one or another.
        lines = {id(line): line for line in (due, *pure[::-1])}
        fits = {
            key: [self._fit(nth, cell, q, value_of(q, line)) for nth, cell, q in shown]
            for key, line in lines.items()
        }
        line = lines[min(fits, key=lambda key: fits[key].count(Fit.WRONG))]
        for (nth, cell, quantity), fit, follows in zip(
            shown, fits[id(line)], fits[id(due)], strict=True
        ):
            field = self._fields[nth]
            if fit == Fit.ROUNDED:
                verdict.rounded.add(nth)
            elif fit == Fit.WRONG and field.name is None:
                verdict.meanings[nth] = []
            elif fit == Fit.WRONG:
                # A cell that follows from the sheet's numbers is wrong only beside that line.
                facts, right = (line, line) if follows else (own, due)
                where = index, field, quantity, cell, self._tolerances[nth]
                verdict.slips.append(Slip(*where, value_of(quantity, right), facts, earlier))
        return next((facts for facts in pure if all(fits[id(facts)])), None)

    def _aside(
        self,
        index: int,
        cells: Sequence[SheetCell],
        kept: Place,
        written: Place,
        earlier: Facts | None,
    ) -> Place:
        """Weights between steps. After the last, they may also be the run's result."""
        walk, meanings = self._walk, self._verdict.meanings
        weights = [
            cell if isinstance(cell, Written) and own and own[0].stage in WEIGHTS else None
            for cell, own in zip(cells, meanings, strict=True)
        ]
        pure = [walk.standing(kept), walk.standing(written)]
        self._narrow(weights, pure)
        shown = self._shown(weights)
        is_wrong = not all(self._best(*each, pure) for each in shown)
        if is_wrong and index == len(self._fields[0].cells) - 1 and not self._verdict.slips:
            last = result(walk.problem, walk.run.finish().state)
            w = tuple(map(as_decimal, walk.problem.in_notation(last)))
            pure.insert(0, walk.standing(kept._replace(w=w)))
        self._blame(index, shown, pure, pure[-1], earlier)
        self._last = [new or old for new, old in zip(weights, self._last, strict=True)]
        w = self._take(shown, "new", self._take(shown, "w", written.w))
        return written if w == written.w else written._replace(w=w)
