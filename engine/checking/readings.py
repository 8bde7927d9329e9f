"""A sheet's fields, and the few readings that they allow. All are tried."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import cached_property
from itertools import islice, pairwise, product
from operator import contains

from engine.checking.fields import COUNTER_NAMES, SheetField
from engine.checking.judge import NOTHING, Interpretation, Judgement, Reading, Slip
from engine.checking.misconceptions import wrong_rules
from engine.checking.names import WEIGHT, unnumbered
from engine.checking.quantities import COUNTED, GIVEN, Quantities, Quantity
from engine.checking.written import Sign, Written
from engine.learning.problem import Problem
from engine.learning.run import Run
from engine.learning.state import NEVER, Until
from engine.learning.worksheet import Worksheet, split_cell

MOST_FAULTY = 200  # records; a sheet with more is not judged to its end
FURTHEST = 2_000_000  # the last step that a counter may send the run on to
MOST_OTHER_INPUTS = 9  # of a sheet that is for other data
OF_A_STEP = ("x", "t", "y", "output", "net", "row")  # names that no epoch has


def is_weight(field: SheetField) -> bool:
    return bool(field.name and WEIGHT.fullmatch(field.name))


def is_misread(slip: Slip) -> bool:
    return slip.due is NOTHING or slip.quantity.stage in (*COUNTED, "constants")


def _badness(judgement: Judgement) -> tuple[bool, int, int]:
    """A reading under which the counters fit comes first, however many cells then differ."""
    return any(map(is_misread, judgement.slips)), len(judgement.faulty), len(judgement.slips)


class Readings:
    """`is_set` holds a sheet to the problem's own order, and `is_told` to the names given."""

    def __init__(
        self,
        fields: Sequence[SheetField],
        problem: Problem,
        is_set: bool = False,
        is_told: bool = False,
    ) -> None:
        self.fields, self.problem, self._is_set, self.is_told = fields, problem, is_set, is_told
        self._meanings: dict[object, list[list[Quantity]]] = {}
        self.asides = self._asides()
        self.steps = [n for n in range(len(fields[0].cells)) if n not in self.asides]
        # With no name and no number beside any step, it is a margin.
        self.fields = [
            f for f in fields if f.name or any(type(f.cells[n]) is Written for n in self.steps)
        ]
        self.names = {field.name for field in self.fields}
        self.kinds = {unnumbered(split_cell(name or "")[0]) for name in self.names}

    def _asides(self) -> frozenset[int]:
        """Records that show only weights, where others show more. Step 0 counts for nothing."""
        others = [field for field in self.fields if not is_weight(field)]
        is_bare = [True] * len(self.fields[0].cells)
        has_work = any(field.name not in (*COUNTER_NAMES, None) for field in others)
        for field in others:
            for index, cell in enumerate(field.cells):
                is_number = isinstance(cell, Written) and not cell.has_more
                if is_number and not (has_work and not index and field.name in COUNTER_NAMES):
                    is_bare[index] = False
        is_sparse = 2 * sum(is_bare) > len(is_bare) + 1  # as a counter that marks only each epoch
        if is_sparse or all(is_bare) or len(others) == len(self.fields):
            return frozenset()
        return frozenset(index for index, own in enumerate(is_bare) if own)

    def numbers(self, *names: str) -> list[list[Written | None]]:
        """The steps' cells in each field of these names."""
        chosen = (field.cells for field in self.fields if field.name in names)
        return [
            [c if isinstance(c := cells[n], Written) else None for n in self.steps]
            for cells in chosen
        ]

    @cached_property
    def all(self) -> list[Reading]:
        kinds = self.kinds
        units = ["step", "correction"] + ([] if kinds & {*OF_A_STEP} else ["epoch"])
        is_open = any(not f.name or (is_weight(f) and " " not in f.name) for f in self.fields)
        may_open_with_start = 0 not in self.asides and not kinds & {*OF_A_STEP} - {"row"}
        readings = []
        for unit, are_new in product(units, (False, True) if is_open else (False,)):
            plain = Reading(unit, are_new, self.asides)
            readings.append(plain)
            if may_open_with_start and (are_new or not is_open) and self.steps[1:]:
                # Old weights would fit too, but with one correction or epoch too many.
                place = len(readings) - (0 if unit == "step" else 1 + is_open)
                readings.insert(place, plain._replace(asides=self.asides | {0}))
            if unit != "epoch" and not self._is_set:
                readings += [plain._replace(steps=steps) for steps in self._numbered]
            if unit == "step" and not self._is_set and self._own_rows:
                readings.append(plain._replace(rows=self._own_rows))
        signs = (1, -1) if self.problem.settings.is_smooth and kinds & {"e", "error"} else (1,)
        return [each._replace(e_sign=sign) for sign in signs for each in readings]

    @cached_property
    def _numbered(self) -> list[Sequence[int]]:
        """A counter may set the first step. It may skip steps only if epoch and row bear it out."""
        found: list[Sequence[int]] = []
        for cells in self.numbers("step", "count"):
            steps = [int(cell.value or 0) if cell else 0 for cell in cells]
            if steps and 0 < steps[0] <= max(steps) <= FURTHEST:
                found += [steps[:1]] if steps[0] > 1 else []
                gaps = {b - a for a, b in pairwise(steps)} - {1}
                if gaps and min(gaps) > 0 and {"epoch", "row"} <= self.names:
                    found.append(steps)
        return found

    @cached_property
    def inputs(self) -> list[tuple[Decimal | None, ...]]:
        """Each step's x, as far as the sheet gives it."""
        names = (f"x{n}" for n in range(1, max(self.problem.width, MOST_OTHER_INPUTS) + 1))
        columns = [cells for name in names for cells in self.numbers(name)] or self.numbers("x")
        return [tuple([c.value if c else None for c in x]) for x in zip(*columns, strict=True)]

    @cached_property
    def _own_rows(self) -> list[int]:
        """Another order counts only where a whole epoch shows each row once.

        Once the run has converged any rows will do, if net bears them out.
        """
        problem, shown = self.problem, self.inputs
        count = len(problem.rows)
        if problem.settings.restarts or problem.epoch_length != count or len(shown) < count:
            return []
        order, rows, data = [*range(count)], list[int](), [problem.data.x(n) for n in range(count)]
        for first in range(0, len(shown), count):
            epoch = shown[first : first + count]
            if epoch != [data[row] for row in order[: len(epoch)]]:
                places: dict[object, list[int]] = {}
                for row in reversed(range(count)):
                    places.setdefault(data[row], []).append(row)
                if "net" in self.names and {*epoch} <= places.keys() and self._is_over(first):
                    rows += (places[x][0] for x in epoch)
                    continue
                own = [places[x].pop() for x in epoch if places.get(x)]
                order = own if len(own) == count else order
            rows += order
        return rows if any(row != n % count for n, row in enumerate(rows)) else []

    def _is_over(self, step: int) -> bool:
        return self.problem.has_converged(Run(self.problem, with_twin=False).state(Until(step)))

    @cached_property
    def _may_turn(self) -> bool:
        """Some books call the bias theta. But an offset that moves the wrong way can look alike."""
        if self._is_set or self.is_told:
            return False
        rules = wrong_rules(self.problem.worksheet, self.problem.settings, self.problem.wiring.kind)
        return not any(self.explaining(self.problem, dict(rules)["offset-sign"]))

    def taken(self, reading: Reading, problem: Problem, usual: bool = False) -> Interpretation:
        """With `usual`, a name that could mean several things has only its usual meaning."""
        settings = problem.settings
        key = reading.are_new, usual, settings.uses_bias, settings.update, bool(settings.band)
        if key not in self._meanings:
            quantities = Quantities(problem, reading.are_new, not usual and self._may_turn)
            self._meanings[key] = []
            for field in self.fields:
                has_gaps = any(type(field.cells[n]) is Sign for n in self.steps)
                own = quantities.of(field, self.names, has_gaps)
                is_open = field.name in (None, "net", *COUNTER_NAMES) or field.vector
                self._meanings[key].append(own[:1] if usual and not is_open else own)
        return Interpretation(self.fields, self._meanings[key], reading, problem)

    def as_asked(self, other: Judgement) -> Judgement | None:
        """Under the true rule, with the meanings that another rule has borne out."""
        pairs = zip(self.fields, other.meanings, strict=True)
        named = [field._replace(name=own[0].name) for field, own in pairs]
        return Interpretation(named, other.meanings, other.reading, self.problem).judge(NEVER)

    def explaining(self, problem: Problem, sheet: Worksheet | None = None) -> Iterator[Judgement]:
        """The readings under which every number is right. A wrong rule gets no unusual ones."""
        for reading in self.all:
            if problem is self.problem or not reading.steps:
                taken = self.taken(reading, problem, usual=sheet is not None)
                judgement = taken._replace(wrong_rule=sheet).judge()
                if judgement and self.settle(judgement):
                    yield judgement

    def closest(self) -> Judgement | None:
        """The reading with the fewest slips."""
        best, most_faulty = None, MOST_FAULTY
        for usual, reading in product((True, False), self.all):
            taken = self.taken(reading, self.problem, usual)
            while (judgement := taken.judge(most_faulty)) and self.settle(judgement):
                best = min(best or judgement, judgement, key=_badness)
                is_doubtful, faulty, slips = _badness(best)
                most_faulty = MOST_FAULTY if is_doubtful else faulty
                if slips < 2 - self._is_set:
                    return best
                # A slip may have been what chose a column's meaning, so its others get a try.
                before, taken = taken, taken.without({slip.quantity for slip in judgement.slips})
                if taken.meanings == before.meanings:
                    break
        return best

    def _place_vectors(self, judgement: Judgement) -> None:
        """A vector with no name is placed whole, or not at all."""
        meanings, reading, placed = judgement.meanings, judgement.reading, list[list[Quantity]]()
        for first, field in enumerate(self.fields):
            if field.name is None and field.vector and not field.vector[0]:
                quantities = Quantities(judgement.walk.problem, reading.are_new)
                span = slice(first, first + field.vector[1])
                fitting = [
                    vector
                    for vector in quantities.vectors(field.vector[1])
                    if vector not in placed and all(map(contains, meanings[span], vector))
                ]
                placed += fitting[:1]
                meanings[span] = [[v[n] for v in fitting[:1]] for n in range(len(meanings[span]))]

    def settle(self, judgement: Judgement) -> bool:
        """Leaves each field one meaning of its own. False if one has none, or none is work."""
        meanings, taken = judgement.meanings, set[Quantity]()
        self._place_vectors(judgement)
        for nth in sorted(range(len(meanings)), key=lambda nth: len(meanings[nth])):
            is_aside = all(self.fields[nth].cells[n] is None for n in self.steps)
            free = (q for q in meanings[nth] if is_aside or q._replace(name="") not in taken)
            meanings[nth] = [*islice(free, 1)]
            if not is_aside:
                taken.update(q._replace(name="") for q in meanings[nth] if q.stage != "constants")
        old, new = ({q.part for q in taken if q.stage == stage} for stage in ("w", "new"))
        is_mixed = None in self.names and bool(old - new and new - old)
        return all(meanings) and not is_mixed and any(q.stage not in GIVEN for q in taken)
