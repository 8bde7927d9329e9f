"""The words under the panels: what is happening, and why."""

from collections.abc import Iterator
from functools import partial
from itertools import product

from rich.style import Style

from engine.base.numbers import brief, rounded, show
from engine.base.words import counted, listed, share
from engine.data.dataset import HIGH
from engine.explaining.arithmetic import (
    equation,
    keeping_sentence,
    neuron_texts,
    point,
    rule_formula,
    rules_of,
    step_arithmetic,
)
from engine.explaining.endings import (
    conflict_listing,
    margin_facts,
    proof_sentence,
    reason,
    what_it_gave,
)
from engine.explaining.evaluation import line_side
from engine.explaining.outcomes import outcome_sentence
from engine.learning.problem import Problem
from engine.learning.settings import changes
from engine.learning.step import Step
from engine.learning.stopping import End
from engine.learning.worksheet import Spell
from engine.picturing.scene import KEPT, MOST_TAGGED
from engine.playback.events import Moved
from engine.proofs.ending import Ending
from engine.proofs.margin import Margin
from tui.drawing import styled
from tui.drawing.styled import Line, Part
from tui.widgets.passes import fitted_passes, welcome_to_layers, whole_passes

# Ways to write arithmetic, from the fullest to the shortest: the digits, and how many inputs.
DETAIL: list[tuple[Spell, int]] = [
    (show, 12),
    *((partial(brief, width=7), inputs) for inputs in (12, 6, 4, 3, 2)),
    *((partial(brief, width=5), inputs) for inputs in (2, 1)),
]
FULLEST_INPUTS = 100


def outcome_style(end: End) -> Style:
    looks = {"converged": styled.GOOD, "settled": styled.GOOD, "limit": styled.NOTE}
    return looks.get(end.outcome, styled.MISTAKE)


def draw_explanation(moved: Moved, advice: str | None, width: int, height: int) -> list[Line]:
    problem, room, at_end = moved.problem, height - 1, moved.is_over
    remark = advice or moved.float_note
    below = styled.wrap((remark, styled.NOTE), width) if remark else []
    if at_end:
        below = fitted_ending(moved, width, room - len(below)) + below
    if step := moved.step:
        has_room = problem.is_perceptron or room > len(problem.wiring.names) + 1
        if not at_end and has_room and (kept := keeping_sentence(step, *DETAIL[4])):
            below += styled.wrap((kept, styled.GOOD), width)[:1]
        fitted = _fitted_step if problem.is_perceptron else fitted_passes
        above = fitted(step, width, max(not at_end, room - len(below)))
    else:
        above = [] if below else styled.wrap_all(_welcome(moved.problem), width)
    lines = above + below
    if len(lines) > room > 0:
        more = styled.line("… ", ("w", styled.KEY), " for all ")
        lines[room - 1] = styled.spread(lines[room - 1], more, width)
    rule, aside = rule_formula(problem.settings, problem.wiring.kind), ""
    if problem.settings.is_smooth:
        rule, aside = f"forward: {rules_of(problem.settings, 'smooth')[0]}", "w: every digit"
    return [styled.heading(rule, width, aside, styled.PLAIN), *lines]


def whole_explanation(moved: Moved, margin: Margin | None, width: int) -> list[Line]:
    """All that `draw_explanation` has to say, with every digit; and the theorem."""
    problem, state, data = moved.problem, moved.state, moved.problem.data
    rule = rule_formula(problem.settings, problem.wiring.kind)
    parts: list[Part] = [styled.line(("Rule: ", styled.BOLD), rule), *data.notes]
    if data.has_named_inputs:
        names = [f"x{i} is {name}" for i, name in enumerate(data.inputs, 1)]
        parts.append(listed(names, FULLEST_INPUTS) + ".")
    lines = styled.wrap_all(parts, width)
    if step := moved.step:
        place = f" (line {data.lines[step.row]})" if data.lines else ""
        title = f" Step {state.step}: epoch {state.epoch}, row {step.row + 1}{place}"
        lines += [[], styled.line((title, styled.BOLD))]
        whole = step_lines if problem.is_perceptron else whole_passes
        lines += whole(step, show, FULLEST_INPUTS, width)
    parts = [[], *_about_the_line(moved)]
    if moved.at_end:
        parts += [[], *_ending(moved, with_keys=False)]
        listing = conflict_listing(moved.ending) if moved.ending else ()
        parts += [f"  {row}" for row in listing]
    if problem.is_perceptron:
        facts = margin and margin_facts(margin, state.corrections, moved.counts())
        parts += [[], ("The convergence theorem", styled.BOLD)]
        for name, text in facts or [("", "Measuring…")]:
            parts.append(styled.line((f"{name:7} ", styled.DIM), text))
    return lines + styled.wrap_all(parts, width)


def _about_the_line(moved: Moved) -> Iterator[Line]:
    problem = moved.problem
    if problem.is_perceptron:
        yield styled.line(("Boundary: ", styled.BOLD), equation(problem, moved.weights))
    else:
        for name, w, offset in neuron_texts(problem, moved.kept or moved.weights):
            text = f"{w}; {problem.settings.notation.name} {offset}"
            yield styled.line((f"Weights of {name}: ", styled.BOLD), text)
    if problem.settings.standardize and problem.is_perceptron:
        original = problem.encoding.in_original_units(moved.kept or moved.weights)
        line = equation(problem, original, partial(rounded, digits=6), named=True)
        yield styled.line(("In the original units: ", styled.BOLD), line)
    if moved.step and (kept := keeping_sentence(moved.step)):
        yield styled.line(kept)
    if moved.float_note:
        yield styled.line((moved.float_note, styled.NOTE))


def _fitted_step(step: Step, width: int, room: int) -> list[Line]:
    """The fullest way to write the step that fits; failing that, as much as has whole sums."""
    for (spell, most), tight in product(DETAIL, (False, True)) if room else ():
        if len(lines := step_lines(step, spell, most, width, tight)) <= room:
            return lines
    sums = (styled.wrap(step_arithmetic(step, *detail).net, width) for detail in DETAIL)
    return next((lines for lines in sums if len(lines) <= room), []) if room else []


def step_lines(step: Step, spell: Spell, most: int, width: int, tight: bool = False) -> list[Line]:
    """The sum, the verdict and the updates; each keeps to its own line unless room is tight."""
    net, verdict, updates = step_arithmetic(step, spell, most)
    is_right = not step.is_correction
    judged = styled.line((styled.unbroken(verdict), styled.GOOD if is_right else styled.MISTAKE))
    paragraphs = [styled.line(f"{net} ", judged)] if tight else [styled.line(net), judged]
    if updates:
        looks = (styled.BOLD if "=" in text else styled.DIM for text in updates)
        moves = zip((styled.unbroken(text) + "   " for text in updates), looks, strict=True)
        paragraphs.append(styled.line(*moves))
    return styled.wrap_all(paragraphs, width)


def _welcome(problem: Problem) -> Iterator[Line]:
    data, opening = problem.given, "One neuron is about to learn "
    keys = styled.line(("j", styled.KEY), " takes a step, ", ("Space", styled.KEY), " plays, ")
    keys += styled.line(
        ("G", styled.KEY), " goes to the end, ", ("?", styled.KEY), " lists every key."
    )
    if not problem.is_perceptron:
        yield from welcome_to_layers(problem)
        yield keys
    elif data.classes:
        low, high = data.classes
        aim = styled.line("to fire for ", (high, styled.HIGH), " and not for ", (low, styled.LOW))
        yield styled.line(opening, aim, ". ", keys)
    else:
        highs = data.sides.count(HIGH)
        task = f"fire for {counted(highs, 'row')} of {len(data.rows):,}" if highs else "never fire"
        if highs and data.width < 5 and len(data.rows) <= 16:
            rows = problem.encoding.recode(data)
            points = [point(rows.x(row)) for row, side in enumerate(data.sides) if side == HIGH]
            task = f"fire only for {listed(points, 3)}"
        name = "these points" if data.origin.kind == "typed" else data.name
        yield styled.line(opening, (name, styled.BOLD), f": to {task}.")
        moves = "each one" if problem.settings.rule.every_row else "each mistake"
        yield styled.line(f"Each step shows it one pattern, and {moves} moves the line.")
        yield keys
    yield from (styled.line((note, styled.DIM)) for note in data.notes)


def fitted_ending(moved: Moved, width: int, room: int, with_keys: bool = True) -> list[Line]:
    """Where all of it does not fit, the proof gives way to what can be done next."""
    lines = styled.wrap_all(_ending(moved, with_keys), width)
    return lines if len(lines) <= room else styled.wrap_all(_ending(moved, with_keys, False), width)


def _ending(moved: Moved, with_keys: bool, with_proof: bool = True) -> list[Line]:
    """Paragraphs."""
    problem, end, ending = moved.problem, moved.end, moved.ending
    assert end is not None
    has_result = end.outcome in ("converged", "settled") or moved.kept
    outcome = outcome_sentence(end, with_counts=end.outcome == "converged" or not with_keys)
    told = styled.line((f"{outcome} ", outcome_style(end) + styled.BOLD))
    paragraphs = [told]
    if has_result and problem.is_perceptron:
        detail = DETAIL[0 if problem.width < 3 and not problem.in_floats else 4]
        line = equation(problem, moved.kept or moved.weights, *detail)
        whose = KEPT.get(problem.settings.keep, "result").capitalize()
        told = styled.line(f"{whose}: ", (styled.unbroken(line), styled.BOLD), ". ")
        if len(problem.rows) <= MOST_TAGGED and (side := line_side(problem, moved.weights)):
            told += styled.line(f"On the line, {side}. ")
        paragraphs.append(told)
    if ending:
        proof = proof_sentence(ending) if with_proof else ""
        told += styled.line(" ".join(filter(None, (_scores(ending), reason(ending), proof))))
        offers = [*_offers(moved, ending)] if with_keys else []
        for place, (key, offer) in enumerate(offers, 1):
            opening, end_mark = " Press\u00a0" if place == 1 else " ", ".;"[place < len(offers)]
            told += styled.line(opening, (key, styled.KEY), f"\u00a0{offer}{end_mark}")
    elif end.outcome not in ("converged", "overflow"):
        told += styled.line(("Looking for a line, or a proof that there is none…", styled.DIM))
    return paragraphs


def _scores(ending: Ending) -> str:
    problem, test = ending.problem, ending.problem.data.test
    trained = f"{ending.end.wrong:,} of {len(problem.rows):,} wrong"
    if test and ending.end.test_wrong is not None:
        return f"Training {trained}; test {share(ending.end.test_wrong, len(test.rows))}."
    is_plain = problem.settings.keep == "last" and not problem.neuron.every_row
    return "" if is_plain and (problem.is_perceptron or not ending.end.wrong) else f"{trained}."


def _offers(moved: Moved, ending: Ending) -> Iterator[tuple[str, str]]:
    problem, (advice, network) = ending.problem, moved.offers
    may_go_on = ending.end.outcome == "limit" and ending.cause in ("more epochs", "unknown")
    if network:
        yield "H", "for a hidden layer"
    if advice:
        named = ", ".join(
            f"{o.name} {text}".removesuffix(" on") if text else f"no set {o.name}"
            for o, text in changes(advice.end.problem.settings, problem.settings)
        )
        yield "a", f"for {named}: {what_it_gave(advice.end, ending.end)}"
    elif may_go_on and not moved.is_advising:
        name, limit = ending.end.longer_limit
        yield "m", f"to carry on to {name[:-1]} {limit:,}"
    if ending.cause == "no line" and problem.data.is_gate and problem.is_perceptron:
        yield "c", "for gates"
    if ending.conflict.rows and not problem.data.is_gate:
        yield "w", "for the proof"
