"""What a handout says, and the table to fill in. A key is the same, filled in."""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from engine.base.numbers import show
from engine.base.words import counted, listed
from engine.data.dataset import HIGH, LOW
from engine.explaining.arithmetic import changes_rule, point
from engine.explaining.columns import cell_text
from engine.learning.activations import SOFTMAX, Activation
from engine.learning.neuron import UNDECIDED
from engine.learning.order import SEEDED_ORDERS, new_order
from engine.learning.problem import Problem
from engine.learning.run import Run
from engine.learning.settings import Settings
from engine.learning.state import NEVER
from engine.learning.step import Step
from engine.learning.worksheet import Values
from engine.teaching.answers import handout_columns
from engine.teaching.assignments import TITLE, Assignment
from engine.teaching.exercises import needs_rounding, places_to_keep

LISTED_WEIGHTS = 12
TIE_WINNERS = {
    "first": "the earlier class",
    "last": "the later class",
    "mistake": "the earlier class, but never to the true one",
}
DEFINITIONS = {
    "sigmoid": "sigmoid(z) = 1/(1+exp(-z))",
    "tanh": "tanh(z) = (exp(z)-exp(-z))/(exp(z)+exp(-z))",
    "relu": "relu(z) = max(0, z)",
    SOFTMAX: "softmax(net) is exp(net) divided by the sum of exp(net) over all the outputs",
}


class Handout(NamedTuple):
    title: str
    facts: list[tuple[str, str]]  # each with its label
    names: list[str]
    rows: list[list[str]]  # the start, and then the steps
    given: int  # how many columns are the teacher's to fill
    epoch_ends: Sequence[int]  # among the rows


def steps_to_lay_out(problems: Sequence[Problem]) -> int:
    """The same for all, with some to spare, so that the table does not give the end away."""
    ends = [Run(each, with_twin=False).finish() for each in problems]
    length = problems[0].epoch_length
    most = max(end.state.step for end in ends)
    if (epochs := problems[0].settings.epochs) and not problems[0].is_perceptron:
        return min(epochs, most // length + 1) * length
    is_stated = all(end.outcome != "converged" for end in ends) and not problems[0].settings.updates
    return most if is_stated else (most // length + 1) * length


def handout(assignment: Assignment, length: int, is_key: bool) -> Handout:
    problem, restarts = assignment.problem, assignment.problem.settings.restarts
    given, asked = handout_columns(problem)
    # Where a mistake ends an epoch, its number would give the mistakes away.
    counters, epoch = ["step"] if restarts else ["step", "epoch"], problem.epoch_length
    names, steps = [*counters, *given, *asked], list(Run(problem, with_twin=False).steps(1, NEVER))
    start = _start(problem)
    rows = [["start", *[""] * (len(names) - len(start) - 1), *start]]
    for index, row in enumerate(_rows_in_turn(problem, steps, length)):
        cells = [] if row is None else _texts(problem, problem.pattern(row), "xt")
        if is_key and index < len(steps):
            stages = ["x", "t", *(stage.name for stage in problem.worksheet.asked)]
            cells = _texts(problem, steps[index].values, stages)
        cells = [str(index + 1), str(index // epoch + 1)][: len(counters)] + cells
        rows.append(cells + [""] * (len(names) - len(cells)))
    is_rounded = any(map(needs_rounding, steps)) or problem.in_floats
    facts = {"ID": assignment.id, "Name": assignment.name, **_instructions(problem, is_rounded)}
    return Handout(
        f"{TITLE}{': key' if is_key else ''}",
        [fact for fact in facts.items() if fact[1]],
        names,
        rows,
        1 if restarts else len(counters) + len(given),
        () if restarts else range(epoch, length + 1, epoch),
    )


def _texts(problem: Problem, values: Values, stages: Iterable[str]) -> list[str]:
    shown = (problem.worksheet.shown(name, value) for name in stages for value in values[name])
    places = places_to_keep(problem)
    return [cell_text(None if n is None else round(Fraction(n), places)) for n in shown]


def _start(problem: Problem) -> list[str]:
    return [*map(show, problem.in_notation(problem.typed_start))]


def _rows_in_turn(problem: Problem, steps: list[Step], length: int) -> Iterator[int | None]:
    """None where the row would give away whether the last one was a mistake."""
    settings, count = problem.settings, problem.epoch_length
    order = new_order(settings.order, len(problem.rows), settings.seed)
    for index in range(length):
        if settings.restarts and settings.order in SEEDED_ORDERS:  # only the table can tell these
            yield steps[index].row if index < len(steps) else None
        else:
            yield None if settings.restarts else order.row(index // count + 1, index % count)


def _instructions(problem: Problem, is_rounded: bool) -> dict[str, str]:
    settings, data, wiring = problem.settings, problem.data, problem.wiring
    targets = (problem.pattern(n)["t"] for n in range(len(data.rows)))
    written = (point(t) if t[1:] else t[0] for t in targets)
    rows = (f"{point(data.x(n))} has t = {t}" for n, t in enumerate(written))
    weights = zip(problem.worksheet.stages["w"].cells, _start(problem), strict=True)
    start = [f"{name} = {value}" for name, value in weights]
    restarts = settings.order == "restart"
    epoch = counted(problem.epoch_length, "step")
    order = f"Take the rows as the table lists them; an epoch is {epoch}."
    if restarts:
        order = "Take the rows as Data lists them. "
        order += "A mistake ends the epoch: go back to the first row."
    elif settings.restarts:
        order = f"{order[:-1]}, or ends sooner at a mistake."
    places = places_to_keep(problem)
    asked = "net, y" if wiring.is_lone else "The nets, y"
    asked = f"The row, {asked.lower()}" if restarts else asked
    rounding = f" Keep {places} decimal places." if is_rounded else ""
    spare = "There may be more lines than you need."
    task = f"{asked} and the weights after each step.{rounding} {spare}"
    counts, unit = "step that is whole and right", "step"
    if settings.is_smooth:
        counts = unit = "number"
        task = (
            "Every column, from left to right. The new weights are those after the step. Round "
            f"each number to {places} decimal places, and go on with it as rounded."
        )
    return {
        "Classes": _classes(problem),
        "Neurons": _neurons(problem),
        "Data": f"{'; '.join(rows)}.",
        "Start": "As in the table." if start[LISTED_WEIGHTS:] else f"{listed(start, len(start))}.",
        "Output": _forward(problem),
        "Learning": _learning(problem),
        "Order": f"{order} Stop {_when_to_stop(settings)}.",
        "Fill in": task,
        "Marking": f"Each {counts} counts the same. A small slip costs only its own {unit}, if you "
        "go on rightly from it. Keep the headings; other columns are ignored.",
    }


def _classes(problem: Problem) -> str:
    names, codes = problem.data.classes or (), problem.wiring.codes
    pairs = zip(codes or map(problem.settings.coded, (LOW, HIGH)), names, strict=False)
    told = [f"{'class' if codes else 't ='} {n} is {name}" for n, name in pairs if str(n) != name]
    return f"Here {listed(told, len(told))}." if told else ""


def _neurons(problem: Problem) -> str:
    wiring, names = problem.wiring, problem.wiring.names
    if wiring.is_lone:
        return ""
    hidden, outputs = names[: wiring.hidden], names[wiring.hidden :]
    said = [f"The hidden layer has {listed(hidden)}."] if hidden else []
    if wiring.codes:
        own = "" if wiring.kind == "argmax" else ", with its own t and y"
        said.append(f"Each class has an output neuron{own}: {listed(outputs, len(outputs))}.")
    else:
        said.append("The output neuron is o.")
    return " ".join([*said, f"The first weight of {names[0]} is w1_{names[0]}, and so on."])


def _forward(problem: Problem) -> str:
    settings, wiring = problem.settings, problem.wiring

    def net(letter: str, count: int) -> str:
        products = " + ".join(f"w{n + 1}*{letter}{n + 1}" for n in range(count))
        return f"net = {products} {settings.notation.term}"

    first = ("" if wiring.is_lone else "Each neuron has ") + net("x", wiring.inputs)
    if wiring.kind == "argmax":
        tie = f"A tie goes to {TIE_WINNERS[settings.tie]}."
        return f"{first}. Then y is the number of the class with the largest net. {tie}"
    if not settings.is_smooth:
        return f"{first}. {_output(settings)}"
    h, y = (each.formula.format(net="net") for each in settings.activations)
    said = f"{first}, and y = {y}."
    if wiring.hidden:
        said = f"A hidden neuron has {net('x', wiring.inputs)}, and gives h = {h}. "
        said += f"An output has {net('h', wiring.hidden)}, and gives y = {y}."
    defined = [text for name, text in DEFINITIONS.items() if name in said]
    return f"{said} Here {', and '.join(defined)}." if defined else said


def _output(settings: Settings) -> str:
    turn, band, low = settings.turning_point, settings.band or 0, settings.coded(LOW)
    fires = f"The neuron fires (y = 1) if net {'>=' if settings.y_between == HIGH else '>'}"
    if settings.y_between != UNDECIDED:
        return f"{fires} {show(turn)}; otherwise y = {low}."
    undecided = cell_text(settings.coded(UNDECIDED))
    return (
        f"{fires} {show(turn + band)}, and y = {low} if net < {show(turn - band)}. Otherwise y is "
        f"undecided, which is a mistake: write {undecided}."
    )


def _rivals(settings: Settings) -> str:
    if not settings.band and settings.lower == "winner":
        return (
            "After a mistake, the true class has e = 1, class y has e = -1, and others have e = 0."
        )
    reach = f"net + {show(settings.band)}" if settings.band else "net"
    strongest = "the rival with the largest net (ties as for y)"
    losers = "every rival" if settings.lower == "all" else strongest
    return (
        f"A rival is another class whose {reach} is above the true class's net, or equals it and "
        f"wins the tie. A row with a rival is a mistake: the true class has e = 1, {losers} has "
        "e = -1, and others have e = 0."
    )


def _backward(settings: Settings) -> str:
    def sloped(e: str, activation: Activation, y: str) -> str:
        if slope := activation.slope_formula.format(y=y):
            return f"{e}*{slope}"
        return e if activation.slope(0) else f"{e} if {y} > 0, and otherwise e = 0"

    hidden, output = settings.activations
    e = "t-y" if settings.uses_cross_entropy else sloped("(t-y)", output, "y")
    if not settings.hidden:
        return f"On every row, the error is e = {e}."
    return (
        f"On every row, an output has e = {e}. For a hidden neuron, let s be the sum of e*w over "
        "the outputs, where w is the weight that the output gives this neuron, before any update. "
        f"It has e = {sloped('s', hidden, 'h')}. An output takes the h as its inputs."
    )


def _learning(problem: Problem) -> str:
    settings, name = problem.settings, problem.settings.notation.name
    act = "work out each weight's change" if settings.batch else "add its change to each weight"
    when = "After every row" if settings.rule.every_row else "After a mistake"
    said = f"{when}, {act}: {changes_rule(settings)}."
    if problem.wiring.kind in ("argmax", "smooth"):
        sign, rate = "" if settings.uses_bias else "-", settings.rate_times
        offset = f"{name} fixed" if settings.fixed else f"d{name} = {sign}{rate}e"
        errors = _backward(settings) if settings.is_smooth else _rivals(settings)
        said = f"{errors} Then {act}: dw = {rate}e*{'input' if settings.hidden else 'x'}, {offset}."
    said = said.replace(f", {name} fixed", f"; {name} does not change")
    is_undecided = settings.y_between == UNDECIDED and problem.wiring.kind != "argmax"
    if is_undecided and not settings.bipolar and "{y}" in settings.rule.formula:
        said += " In that, an undecided y counts as the wrong class."
    if settings.batch:
        said += " Keep the weights through an epoch, and add all its changes at the last row."
    return said


def _when_to_stop(settings: Settings) -> str:
    stops = ["after an epoch with no mistake"] if settings.ends_when_clean else []
    limits = {"epoch": settings.epochs, "mistake": settings.updates}
    stops += [f"after {counted(limit, noun)}" for noun, limit in limits.items() if limit]
    return ", or ".join(stops)
