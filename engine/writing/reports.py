"""What `train` prints."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from engine.base.numbers import Number, rounded, show, significant
from engine.base.words import class_title, counted, listed, share, shell_words
from engine.data.dataset import Dataset
from engine.explaining.arithmetic import equation, neuron_texts, rule_formula
from engine.explaining.endings import (
    conflict_listing,
    margin_facts,
    proof_sentence,
    reason,
    what_it_gave,
)
from engine.explaining.outcomes import outcome_sentence
from engine.learning.forward import answer_rows, mean_miss
from engine.learning.problem import Problem
from engine.learning.state import Weights
from engine.learning.stopping import End
from engine.proofs.advice import advise
from engine.proofs.ending import Ending
from engine.proofs.margin import Margin
from engine.writing.results import json_text

WRITTEN_INPUTS = 8  # in the line's equation; the weights are always given in full


def weight_fields(problem: Problem, weights: Weights) -> dict[str, object]:
    wiring = problem.wiring
    neurons = [{"weights": w, "threshold": -b, "bias": b} for *w, b in wiring.split(weights)]
    classes = None if wiring.has_own_targets else problem.class_names
    return {**neurons[0]} if wiring.is_lone else {"neurons": neurons, "classes": classes}


def ending_fields(ending: Ending, margin: Margin | None = None) -> dict[str, object]:
    problem, state = ending.problem, ending.end.state
    fields: dict[str, object] = {
        "outcome": ending.end.outcome,
        "epochs": state.epoch,
        "steps": state.step,
        "corrections": state.corrections,
        **weight_fields(problem, ending.end.weights),
        "wrong": ending.end.wrong,
        "rows": len(problem.rows),
        "separable": ending.line.exists,
    }
    if problem.settings.keep == "best" and state.kept:
        fields["kept_step"] = state.kept.step
    if problem.settings.has_loss:
        fields[problem.settings.effort.replace(" ", "_")] = problem.shown(state.loss)
    fields |= _misses(ending.end)
    if problem.settings.standardize and problem.wiring.is_lone:
        *unscaled, offset = map(significant, problem.encoding.in_original_units(ending.end.weights))
        fields["original_units"] = {"weights": unscaled, "bias": offset}
    return fields | score_fields(problem, ending.end.test_wrong, margin)


def _misses(end: End) -> dict[str, Number]:
    """The root mean square of t - y, where there are values to reach."""
    if not (problem := end.problem).wiring.has_values:
        return {}
    sets = {"rms": problem.data, "test_rms": problem.data.test}
    return {
        k: significant(mean_miss(problem, end.weights, data)) for k, data in sets.items() if data
    }


def score_fields(
    problem: Problem, test_wrong: int | None, margin: Margin | None
) -> dict[str, object]:
    fields: dict[str, object] = {}
    if test := problem.data.test:
        fields |= {"test_rows": len(test.rows), "test_wrong": test_wrong}
    if margin:
        fields["margin"] = {k: v for k, v in margin._asdict().items() if k != "why_no_bound"}
    return fields


def ending_report(
    ending: Ending, style: str, margin: Margin | None, counts: Sequence[int]
) -> Iterator[str]:
    end, offers = ending.end, advise(ending)
    if style == "json":
        fields = ending_fields(ending, margin) | ({"counts": counts} if margin else {})
        fields["advice"] = None
        if offers.advice:
            flags, tried = offers.advice
            fields["advice"] = {"flags": flags, "outcome": tried.outcome, "wrong": tried.wrong}
        yield json_text(fields)
        return
    yield from filter(None, (outcome_sentence(end), reason(ending), proof_sentence(ending)))
    yield from (f"  {line}" for line in conflict_listing(ending))
    for flags, tried in filter(None, offers):
        how = "Without --epochs" if flags == ["--epochs", "none"] else f"With {shell_words(*flags)}"
        yield f"{how} {what_it_gave(tried, end)}."
    yield ""
    yield from fact_lines(_result_facts(ending))
    yield from fact_lines(margin_facts(margin, end.state.corrections, counts) if margin else ())
    if end.problem.wiring.codes and end.wrong:
        yield from ("", *_confusion(end.problem, end.weights))


def _confusion(problem: Problem, weights: Weights) -> Iterator[str]:
    """Which classes are taken for which."""
    data, given = problem.data, answer_rows(problem, weights, problem.data).sides.tolist()
    names = dict(zip(data.class_sides, map(class_title, problem.class_names), strict=True))
    counts = Counter(zip(data.sides, given, strict=True))
    for side, name in names.items():
        taken = [(counts[side, other], names[other]) for other in names if other != side]
        if parts := [f"{n:,} for {wrong}" for n, wrong in sorted(taken, reverse=True) if n]:
            rows = counted(data.sides.count(side), "row")
            yield f"Of {rows} of {name}, it takes {listed(parts)}."


def _result_facts(ending: Ending) -> Iterator[tuple[str, str]]:
    problem, weights, state = ending.problem, ending.end.weights, ending.end.state
    settings = problem.settings
    yield "rule", rule_formula(settings, problem.wiring.kind)
    if settings.keep == "average":
        yield "kept", "the average of the weights after each step"
    elif state.kept:
        yield "kept", f"the best weights, from step {state.kept.step:,}"
    yield from (_line_facts if problem.wiring.is_lone else _neurons)(problem, weights)
    if settings.is_smooth:
        yield "loss", f"{rounded(state.loss, 6)}, summed over the last epoch"
    for name, miss in _misses(ending.end).items():
        yield name.replace("_", " "), f"{rounded(miss, 6)}, the root mean square of t - y"
    yield "wrong", f"{ending.end.wrong:,} of {counted(len(problem.rows), 'row')}"
    if problem.data.test and ending.end.test_wrong is not None:
        yield "test", test_score(ending.end.test_wrong, problem.data.test)


def _line_facts(problem: Problem, weights: Weights) -> Iterator[tuple[str, str]]:
    settings = problem.settings
    yield "weights", ", ".join(map(show, weights[:-1]))
    yield settings.notation.flag, show(weights[-1] * settings.notation.sign)
    if not problem.is_perceptron:
        return
    yield "line", equation(problem, weights, most=WRITTEN_INPUTS)
    if settings.standardize:
        original = problem.encoding.in_original_units(weights)
        line = equation(problem, original, partial(rounded, digits=6), WRITTEN_INPUTS, named=True)
        yield "unscaled", f"{line}, in the original units"


def _neurons(problem: Problem, weights: Weights) -> Iterator[tuple[str, str]]:
    classes = zip(problem.wiring.codes, problem.class_names, strict=False)
    named = {f"c{code}": f" ({name})" for code, name in classes if name != str(code)}
    for name, w, offset in neuron_texts(problem, weights):
        yield name, f"weights {w}; {problem.settings.notation.flag} {offset}{named.get(name, '')}"


def test_score(wrong: int, test: Dataset) -> str:
    return f"{wrong:,} of {counted(len(test.rows), 'row')} wrong ({share(wrong, len(test.rows))})"


def fact_lines(facts: Iterable[tuple[str, str]]) -> Iterator[str]:
    return (f"{name:9}  {text}" for name, text in facts)
