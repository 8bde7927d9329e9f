"""When cells that differ are not blamed, since the sheet may have been misread."""

from collections import Counter

from engine.checking.judge import EVIDENCE, FEWEST_CARRIED, WEIGHTS, Judgement, Slip
from engine.checking.quantities import GIVEN
from engine.checking.readings import Readings, is_misread
from engine.checking.sheet import Heading, Sheet
from engine.checking.written import Written

CARRIED_UNITS = 3  # of the last place, that rounding may move a smooth number by within a step


def doubt_about(judged: Judgement, sheet: Sheet, readings: Readings) -> str:
    """Why these differences may be no slips at all; empty if they are."""
    faulty = judged.faulty
    stages = [slip.quantity.stage for slip in judged.slips]
    if sheet.is_log:
        return "no one cause gives all of it"
    if any(map(is_misread, judged.slips)):
        return "its counters or constants do not fit the run"
    if any(map(may_be_rounding, judged.slips)):
        return "with so few decimal places, a slip cannot be told from rounding that is carried on"
    if readings.is_told:
        return ""
    if sum(stage in GIVEN for stage in stages) > 1:
        return "its rows are not those of the data, in their order"
    if any(_may_be_another_run(judged, sheet, slip) for slip in judged.slips):
        return "another run or another table may follow the first"
    shows_new = any(own[0].stage == "new" for own in judged.meanings)
    if stages[0] == "w" and 0 not in faulty and shows_new:
        return ""  # it contradicts itself, under any settings
    if judged.shows_weights and len(stages) == 1 and not readings.problem.is_perceptron:
        return ""  # even one of its steps has many other numbers
    outputs, targets = readings.numbers("y", "output"), readings.numbers("t")
    if not judged.shows_weights and (not targets or outputs[:1] == targets):
        return "it shows too little of the learning"
    at_the_start = sum(s.record == 0 and s.quantity.stage in WEIGHTS for s in judged.slips)
    if faulty != {0} and at_the_start > 1:
        return "it has a start of its own"
    columns = Counter(slip.field.heading for slip in judged.slips if not slip.field.vector)
    if any(count > max(EVIDENCE, judged.right_updates) for count in columns.values()):
        return "one column differs again and again"
    right, updates = len(judged.records.keys() - faulty), judged.right_updates
    shows_rows = targets and readings.inputs and len(readings.inputs[0]) == readings.problem.width
    is_few = len(faulty) < max(2, updates) or (shows_rows and updates > 0)
    return "" if is_few and len(faulty) <= right else "too many cells differ to be slips"


def _may_be_another_run(judged: Judgement, sheet: Sheet, slip: Slip) -> bool:
    fields, index = judged.fields, slip.record
    counters = [field for field in fields if field.name in ("step", "epoch", "count")]
    is_counted = any(all(type(f.cells[n]) is Written for n in judged.records) for f in counters)
    first = min(judged.records, default=0)
    if index == first or index in judged.reading.asides or is_counted:
        return False
    is_past_end = index - 1 in judged.records and judged.records[index - 1].is_clean
    repeats_first = all(f.cells[index] == f.cells[first] for f in fields)
    is_other_table = any((f.cells[index] is None) != (f.cells[first] is None) for f in fields)
    return is_past_end or repeats_first or is_other_table or sheet.records[index].follows_break


def may_be_rounding(slip: Slip) -> bool:
    """A smooth sheet with too few places to be allowed any slack, and a cell that is near."""
    places, found = slip.tolerance.in_column, slip.found.value
    if places >= FEWEST_CARRIED or found is None or not isinstance(slip.due, float):
        return False
    is_near = abs(float(found) - slip.due) <= CARRIED_UNITS * 10.0**-places
    return is_near and places > 0 and slip.facts.walk.problem.settings.is_smooth


def astray(judged: Judgement) -> set[Heading]:
    """One or two columns that differ in most records while all else is right: misnamed, maybe."""
    counts = Counter(slip.field.heading for slip in judged.slips)
    has_weights = any(slip.quantity.stage in (*WEIGHTS, "dw") for slip in judged.slips)
    if has_weights or len(counts) > 2:
        return set()
    return {heading for heading, count in counts.items() if 2 * count > max(2, len(judged.records))}
