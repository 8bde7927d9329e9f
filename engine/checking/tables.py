"""The verdict on a table or a log: it matches, it is wrong, or it is refused."""

from collections.abc import Callable
from typing import Any, NamedTuple

from engine.base.errors import Refusal
from engine.base.numbers import show
from engine.base.words import listed, on_lines
from engine.checking.causes import one_cause
from engine.checking.doubts import astray, doubt_about, may_be_rounding
from engine.checking.fields import COUNTER_NAMES, IGNORE, UNNAMED, SheetField, fields_of, in_use
from engine.checking.judge import EVIDENCE, FEWEST_CARRIED, Judgement
from engine.checking.misconceptions import OneCause
from engine.checking.names import unnumbered
from engine.checking.quantities import COUNTED, Quantity
from engine.checking.readings import MOST_FAULTY, Readings, is_misread, is_weight
from engine.checking.sheet import Heading, Sheet
from engine.checking.step_lines import STEP_LINE
from engine.checking.written import Sign, Written
from engine.explaining.columns import columns as trace_columns
from engine.learning.problem import Problem

MOST_ROWS_OFFERED = 40
NAME_THEM = "Put a name such as w1 or ignore for each ?, in:"
SEE_THEM = "If it is for this run, and its columns hold these, see the differences with:"

# From other DATA, or None, and further flags: the command that checks this sheet again.
Again = Callable[[str | None, list[str]], str]


class Report(NamedTuple):
    sheet: Sheet
    judgement: Judgement  # under the settings asked for
    cause: OneCause | None = None

    @property
    def unanswered(self) -> dict[int, int]:
        """Lines to spare, after the run has ended, need no answer."""
        judgement = self.judgement
        return {
            index: cells
            for index, cells in judgement.unanswered.items()
            if judgement.walk.run.known_through(step := judgement.records[index].after.step) == step
        }

    @property
    def matches(self) -> bool:
        return not (self.cause or self.judgement.slips or self.unanswered)


class Check:
    """Of a sheet that is `named`. `is_told` says that --columns did that; `mark` is --decimal."""

    def __init__(
        self, sheet: Sheet, problem: Problem, again: Again, is_told: bool = False, mark: str = ""
    ) -> None:
        self._sheet, self._problem, self._again, self._is_told = sheet, problem, again, is_told
        self._fields = fields_of(sheet, problem, mark)
        # Bare numbers with no header are most likely what a program prints.
        self._is_output = sheet.is_log or not any(h.text or h.name for h in sheet.headings)

    def report(self) -> Report:
        """Raises Refusal for all that is neither plainly right nor plainly wrong."""
        sheet, problem = self._sheet, self._problem
        self._refuse_unread()
        readings = Readings(self._fields, problem, is_told=self._is_told)
        self._fields = [*readings.fields]
        self._refuse_odd_cells(readings)
        doubtful = None
        for judgement in readings.explaining(problem):
            if judgement.right_updates < EVIDENCE and (sheet.is_log or None in readings.names):
                raise self._too_short()
            if not (doubtful := self._one_off(judgement)):
                return Report(sheet, judgement)
        if doubtful:
            fault = f"column {doubtful.title} has one slip, or else means something else"
            raise self._for_columns(fault, {doubtful: UNNAMED}, "Put its name for the ?, in:")
        judged = readings.closest()
        judged = judged if judged and judged.slips else None
        doubt = doubt_about(judged, sheet, readings) if judged else ""
        is_sound = judged is not None and not doubt
        # Another start would explain away any one slip in the first step.
        places = [(s.record, s.quantity.stage) for s in judged.slips] if judged else []
        is_lone = is_sound and places == [(0, "new")]
        cause = None
        if not is_lone and (found := one_cause(readings, judged)):
            cause, judged = found[0], readings.as_asked(found[1]) or judged
        if judged and (cause or is_sound):
            return Report(sheet, judged, cause)
        raise self._refusal(readings, judged, doubt)

    def _refuse_unread(self) -> None:
        sheet = self._sheet
        if sheet.is_log and not self._problem.is_perceptron:
            raise self._for_a_program("a log is read only for one threshold neuron")
        if self._is_output and sheet.passed_over:
            raise self._for_a_program(f"the numbers on {on_lines(sheet.passed_over)} have no name")
        if not any(next(field.numbers(), None) for field in self._fields):
            raise self._for_a_program("it holds no table of steps")
        if sheet.ragged:
            fault = f"the cells on {on_lines(sheet.ragged)} do not line up with any one header"
            raise self._for_a_program(fault)

    def _refuse_odd_cells(self, readings: Readings) -> None:
        """Words may head a row that shows only weights, such as `start` or `final`."""
        for field in self._fields:
            for index, cell in enumerate(field.cells):
                is_label = index in readings.asides and not is_weight(field)
                is_words = cell is Sign.WORDS and field.name and field.name not in COUNTER_NAMES
                if not is_label and (is_words or (isinstance(cell, Written) and cell.has_more)):
                    fault = f"{field.heading.title}, line {self._sheet.records[index].line}"
                    fault = f"column {fault}, is not one plain number"
                    if self._is_output:
                        raise self._for_a_program(fault)
                    remedy = "Mend that cell, or leave the column out:"
                    raise self._for_columns(fault, {field.heading: IGNORE}, remedy)

    def _too_short(self) -> Refusal:
        """So few numbers may equal a quantity by chance."""
        is_a_result = self._problem.is_perceptron and len(self._sheet.records) == 1
        if self._is_output or is_a_result:
            return self._for_a_program("it shows too little of the learning")
        unknown = {field.heading: UNNAMED for field in self._fields if not field.name}
        titles = listed([heading.title for heading in unknown], 4)
        fault = f"it shows too little of the learning to tell what is in column {titles}"
        return self._for_columns(fault, unknown, NAME_THEM)

    def _one_off(self, judgement: Judgement) -> Heading | None:
        """A heading that has an unusual meaning on the strength of a single cell."""
        for nth, count in judgement.unusual.items():
            field, (quantity,) = self._fields[nth], judgement.meanings[nth]
            if count == 1 and field.name and not field.vector and quantity.stage not in COUNTED:
                return None if self._is_told else field.heading
        return None

    def _refusal(self, readings: Readings, judged: Judgement | None, doubt: str) -> Refusal:
        sheet, problem, slips = self._sheet, self._problem, judged.slips if judged else []
        if sheet.is_log:
            return self._for_a_program("it is neither this run nor explained by one cause")
        if not problem.wiring.codes and (data := self._own_data(readings)):
            fault = f"its rows are not those of {problem.data.name}"
            return self._refusing(fault, "Give its own:", self._again(data, []))
        odd = {slip.field.heading: IGNORE for slip in slips if is_misread(slip)}
        if not odd and any(map(may_be_rounding, slips)):
            remedy = f"Work it to {FEWEST_CARRIED} places or more, and run again:"
            return self._refusing(doubt, remedy, self._again(None, []))
        if self._is_told and not odd and None not in readings.names:
            return self._for_a_program("no reading of these columns fits this run")
        if judged and None not in readings.names:
            unsure = dict.fromkeys(astray(judged), UNNAMED) | odd
            return self._for_columns(
                doubt, unsure, NAME_THEM if UNNAMED in unsure.values() else SEE_THEM
            )
        return self._with_known_columns()

    def _with_known_columns(self) -> Refusal:
        """Fills in --columns as far as the first records settle it."""
        problem = self._problem
        opening = [field._replace(cells=field.cells[:MOST_FAULTY]) for field in self._fields]
        readings = Readings(opening, problem)
        if None in readings.names and len(readings.steps) < EVIDENCE:
            return self._too_short()
        tries = (readings.taken(reading, problem) for reading in readings.all)
        judged = filter(None, (each.judge(MOST_FAULTY, places_all=False) for each in tries))
        best = max(judged, key=lambda j: (sum(map(bool, j.meanings)), -len(j.slips)), default=None)
        placed = dict.fromkeys(astray(best), UNNAMED) if best else {}
        if best:
            # Unless the rest bears it out, a column that fits several things gets no name.
            fits = [*map(_names_for, readings.fields, best.meanings)]
            is_whole = readings.settle(best) and best.has_evidence
            for field, own, others in zip(readings.fields, best.meanings, fits, strict=True):
                if not field.name or not own:
                    is_sure = own and (is_whole or len(others) == 1)
                    name = _names_for(field, own).pop() if is_sure else UNNAMED
                    agrees = placed.get(field.heading, name) == name
                    placed[field.heading] = name if agrees else UNNAMED
        if unknown := [heading.title for heading, name in placed.items() if name == UNNAMED]:
            fault = (
                f"no known heading or single quantity of the run fits column {listed(unknown, 4)}"
            )
            return self._for_columns(fault, placed, NAME_THEM)
        return self._for_columns("no reading of it fits this run", placed, SEE_THEM)

    def _own_data(self, readings: Readings) -> str | None:
        """The sheet's rows as DATA, if they are not the problem's."""
        classes = readings.numbers("t") or readings.numbers("output")[: "y" in readings.names]
        rows: dict[tuple[Any, ...], bool] = {}
        for x, t in zip(readings.inputs, classes[0] if classes else (), strict=False):
            if t and t.value not in (-1, 0, 1):  # then that column holds no classes
                return None
            if t and None not in x:
                rows.setdefault(x, t.value == 1)
        data = self._problem.data
        known = {data.x(row): side > 0 for row, side in enumerate(data.sides[:MOST_ROWS_OFFERED])}
        if not 0 < len(rows) <= MOST_ROWS_OFFERED or rows.items() <= known.items():
            return None
        return " ".join(f"{','.join(map(show, x))}:{int(t)}" for x, t in rows.items())

    def _refusing(self, fault: str, remedy: str, line: str) -> Refusal:
        opening = f"{self._sheet.name} is not judged, and no cell is blamed"
        return Refusal(f"{opening}: {fault}. {remedy}", line)

    def _for_a_program(self, fault: str) -> Refusal:
        remedy = "Give a table with a heading over each column"
        if self._problem.is_perceptron:
            remedy += "; or in a program, before each update:"
            return self._refusing(fault, remedy, STEP_LINE)
        headings = ",".join(column.name for column in trace_columns(self._problem))
        return self._refusing(fault, f"{remedy}, from among these:", headings)

    def _for_columns(self, fault: str, names: dict[Heading, str], remedy: str) -> Refusal:
        headings = [self._sheet.headings[index] for index in in_use(self._sheet)]
        words = [names.get(each) or each.name or IGNORE for each in headings]
        if "t" in words:
            words = ["y" if word == "output" else word for word in words]
        columns = ",".join(word.replace(" ", "_") for word in words)
        return self._refusing(fault, remedy, self._again(None, ["--columns", columns]))


def _names_for(field: SheetField, meanings: list[Quantity]) -> set[str]:
    """What a few records show of a counter does not say what it counts."""
    names = ("count" if each.stage in COUNTED else each.name for each in meanings)
    return {unnumbered(name) if field.vector else name for name in names}
