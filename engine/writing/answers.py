"""What `eval` and `predict` print: each row, and what the weights make of it."""

from collections.abc import Callable, Iterator
from functools import cache, lru_cache

from engine.base.numbers import show, unscale
from engine.base.words import counted, printable
from engine.data.dataset import UNKNOWN, Dataset, numbered_inputs
from engine.explaining.columns import cell_text
from engine.explaining.endings import margin_facts
from engine.explaining.evaluation import Evaluated, computed_gate, evaluate
from engine.learning.problem import Problem
from engine.learning.scoring import count_wrong
from engine.learning.state import Weights
from engine.proofs.margin import Margin
from engine.writing.reports import fact_lines, score_fields, test_score
from engine.writing.results import Verbatim, aligned, csv_line, json_text

LONGEST_HEADING = 20
RECURRING_INPUTS = 2**16  # whose text is kept


class _Answers:
    """The rows are printed as `shown` has them, and the neurons see them as `seen` does."""

    def __init__(self, problem: Problem, weights: Weights, shown: Dataset, seen: Dataset) -> None:
        wiring, self._shown = problem.wiring, shown
        self._has_one_output, self.rows = wiring.outputs == 1, evaluate(problem, weights, seen)
        self.classed = len(seen.sides) - seen.sides.count(UNKNOWN)
        self.wrong = count_wrong(problem, weights, seen) if self.classed else None
        self._text = lru_cache(RECURRING_INPUTS)(lambda x: show(unscale(x, shown.places)))
        # Where y is a class, each output has a column too, unless it only says who won.
        has_own_columns = wiring.codes and wiring.kind != "argmax"
        names = wiring.names[: None if has_own_columns else wiring.hidden]
        outputs = [name if name.startswith("h") else f"y_{name}" for name in names]
        stages = problem.worksheet.stages
        nets = [cell for name in ("net_h", "net") if name in stages for cell in stages[name].cells]
        t, y = ([stem] if wiring.codes else [*stages[stem].cells] for stem in "ty")
        self._outputs, self.t_names, self.answer_names = len(outputs), t, [*nets, *outputs, *y]

    def x(self, row: Evaluated) -> list[str]:
        return [*map(self._text, self._shown.rows[row.row])]

    def t(self, row: Evaluated) -> list[str]:
        return [*map(cell_text, row.t)] or [""] * len(self.t_names)

    def answer(self, row: Evaluated) -> list[str]:
        return [*map(cell_text, (*row.nets, *row.outputs[: self._outputs], *row.y))]

    def as_json(self, row: Evaluated, more: str = "") -> Verbatim:
        t, y = (json_text(each if each[1:] else next(iter(each), None)) for each in (row.t, row.y))
        x, nets, outputs = ", ".join(self.x(row)), [*map(show, row.nets)], json_text(row.outputs)
        net = f'"net": {nets[-1]}, ' if self._has_one_output else ""
        every = f'"nets": [{", ".join(nets)}], "outputs": {outputs}'
        return Verbatim(f'{{"x": [{x}], "t": {t}, {net}"y": {y}, {every}{more}}}')

    def as_table(self, names: list[str], cells: Callable[[Evaluated], list[str]]) -> Iterator[str]:
        marked = ([*cells(row)[: len(names)], "wrong" if row.is_wrong else ""] for row in self.rows)
        return aligned([*names, ""], marked)

    @property
    def score(self) -> str:
        return f"{self.wrong:,} of {counted(self.classed, 'row')} wrong."


def evaluation_report(problem: Problem, style: str, margin: Margin | None = None) -> Iterator[str]:
    weights, data = problem.weights(problem.start.w), problem.data
    answers = _Answers(problem, weights, data, data)
    test_wrong = count_wrong(problem, weights, data.test) if data.test else None
    names = [*numbered_inputs(data.width), *answers.t_names, *answers.answer_names]

    def cells(row: Evaluated) -> list[str]:
        return [*answers.x(row), *answers.t(row), *answers.answer(row)]

    if style == "json":
        rest = {"wrong": answers.wrong} | score_fields(problem, test_wrong, margin)
        yield json_text({"rows": [*map(answers.as_json, answers.rows)], **rest})
    elif style == "csv":
        yield ",".join(names)
        yield from map(",".join, map(cells, answers.rows))
    else:
        yield from answers.as_table(names, cells)
        if answers.classed:
            gate = computed_gate(problem, weights)
            yield answers.score + (f" These weights compute {gate}." if gate else "")
        if data.test and test_wrong is not None:
            yield f"Test: {test_score(test_wrong, data.test)}."
        yield from fact_lines(margin_facts(margin, None) if margin else ())


def prediction_report(
    problem: Problem, weights: Weights, new: Dataset, style: str
) -> Iterator[str]:
    answers = _Answers(problem, weights, new, problem.encoding.apply(new))
    has_classes = not problem.wiring.has_own_targets
    classes = problem.data.by_side(problem.class_names, None)
    names = [*numbered_inputs(new.width), *answers.answer_names]
    names += ["class"] if has_classes else []

    @cache
    def label(side: int) -> str:
        name = classes[side] if has_classes else None
        if style == "json":
            return f', "class": {json_text(name)}'
        return csv_line([name or "undecided"]) if style == "csv" else printable(name or "undecided")

    def cells(row: Evaluated) -> list[str]:
        named = [label(row.side)] if has_classes else []
        return [*answers.x(row), *answers.answer(row), *named, *answers.t(row)]

    if style == "json":
        rows = [answers.as_json(row, label(row.side)) for row in answers.rows]
        yield json_text({"rows": rows, "wrong": answers.wrong})
    elif style == "csv":
        yield ",".join(names + answers.t_names)
        yield from map(",".join, map(cells, answers.rows))
    else:
        if all(own.isascii() and len(own) <= LONGEST_HEADING for own in new.inputs):
            names[: new.width] = new.inputs
        yield from answers.as_table(names + answers.t_names if answers.classed else names, cells)
        yield from [answers.score] if answers.classed else ()
