"""Asks for a step's worksheet one number at a time, and says what is wrong with a wrong answer."""

from collections import Counter
from decimal import Decimal, localcontext
from fractions import Fraction
from typing import NamedTuple

from engine.base.errors import InputError
from engine.base.numbers import Printable, brief
from engine.base.words import quoted
from engine.checking.fields import class_words
from engine.checking.misconceptions import advice_on, without_offset, wrong_rules
from engine.checking.written import Sign, Tolerance, Written, read_cell
from engine.explaining.arithmetic import firing_rule, rules_of
from engine.learning.neuron import UNDECIDED, Scalar
from engine.learning.stages import TIE_RULES
from engine.learning.step import Step
from engine.learning.worksheet import EXACT, Numbers, Wording, as_decimal
from engine.reading.layout import fold

KINDS = {
    "right": "with no mistake",
    "fired": "that fired wrongly",
    "silent": "that failed to fire",
    "tie": "with net at the tie",
    "wrong": "with a mistake",
}
FEWEST_PLACES, SHOWN_PLACES = 3, 4  # of smooth numbers


class QuizItem(NamedTuple):
    name: str
    stage: str
    part: int


class Reply(NamedTuple):
    is_right: bool
    text: str = ""


def kind_of_step(step: Step) -> str:
    if not step.problem.is_perceptron:
        return "wrong" if step.is_correction else "right"
    settings, (net,), (y,) = step.problem.settings, step.shown("net"), step.values["y"]
    turn, band = settings.turning_point, settings.band or 0
    if net is not None and turn - band <= net <= turn + band:
        return "tie"
    return "right" if not step.is_correction else "fired" if y > 0 else "silent"


def _rounded(stage: str, values: Numbers) -> Numbers:
    return values if stage == "dw" else tuple([round(value, SHOWN_PLACES) for value in values])


class Quiz:
    """The questions on one step."""

    def __init__(self, step: Step) -> None:
        self.step, self._sheet, self._settings = step, step.problem.worksheet, step.problem.settings
        self._kind = step.problem.wiring.kind
        self._output, self._learning = rules_of(self._settings, self._kind)
        # Smooth numbers are shown rounded, so they are carried on rounded.
        self.values = self._sheet.work(step.values, _rounded if self._kind == "smooth" else None)
        self.words = Wording(self._sheet, self.values, self._spell)
        self.questions = [
            QuizItem(cell.removeprefix("new "), stage.name, part)
            for stage in self._sheet.asked
            for part, cell in enumerate(stage.cells)
        ]
        self.answers: list[str] = []  # the right ones so far
        self.is_flawless, self._tries = True, 0

    @property
    def question(self) -> QuizItem | None:
        """None once all are answered."""
        return next(iter(self.questions[len(self.answers) :]), None)

    @property
    def classes(self) -> dict[str, int]:
        """The words that may answer the question, with their codes."""
        is_class = self.question and self.question.name == "y" and self._kind != "smooth"
        words = class_words(self.step.problem).items() if is_class else ()
        return {word: code or 0 for word, code in words if read_cell(word) is Sign.WORDS}

    def answer(self, text: str) -> Reply:
        """Raises InputError for what is no answer at all, which costs nothing."""
        question = self.question
        assert question is not None
        _, stage, part = question
        answer = self._read(text, question)
        if any(self._fits(answer, v[stage][part], stage) for v in (self.values, self.step.values)):
            self.answers.append(self.words.value(stage, part))
            self._tries = 0
            return Reply(True)
        self.is_flawless, self._tries = False, self._tries + 1
        if self._tries > 1:
            words = self.words if self._kind == "smooth" else Wording(self._sheet, self.values)
            return Reply(False, words.equation(stage, part))
        with localcontext(EXACT):
            return Reply(False, self._hint(answer, question))

    def _spell(self, value: Printable) -> str:
        return brief(round(Fraction(value), SHOWN_PLACES) if self._kind == "smooth" else value, 9)

    def _read(self, text: str, question: QuizItem) -> Written:
        if fold(text) in self.classes:
            return Written(Decimal(self.classes[fold(text)]))
        if question.stage == "y" and text.strip().lower() in ("u", "?"):
            return Written(Decimal(0) if self._settings.bipolar else None)
        cell = read_cell(text)
        if cell in (Sign.BLANK, Sign.DITTO) and question.stage == "new":
            return Written(Decimal(as_decimal(self.step.values["w"][question.part])))
        if isinstance(cell, Written) and cell.value is not None:
            return cell
        if self.classes:
            word, code = [*self.classes.items()][-1]
            what = f"{quoted(text)} is no class. " if text else ""
            raise InputError(f"{what}Type a class's name or number, such as {word} or {code}.")
        what = f"{quoted(text)} is not a number; type one" if text else f"Type {question.name},"
        raise InputError(f"{what} such as 2, -0.5, 1/4 or 0*1+2.")

    def _fits(self, answer: Written, due: Scalar, stage: str = "new") -> bool:
        if self._sheet.stages[stage].holds_classes:
            return bool(answer.value == due)
        tolerance = Tolerance(float(min(self._settings.rate, 1)), answer.places)
        if self._kind == "smooth":  # it may be out by one unit of the last place, and no more
            places = min(max(answer.places, FEWEST_PLACES), SHOWN_PLACES)
            tolerance = Tolerance(0, places, slack=1)
        return bool(tolerance.fit(answer, due))

    def _hint(self, answer: Written, question: QuizItem) -> str:
        name, stage, part = question
        if stage in ("h", "y"):
            return self._hint_on_output(stage, part)
        if stage == "new" and self._fits(answer, self.values["w"][part]):
            return f"{name} does change here: {self._rule_for(name)}."
        if wrong_rule := self._misconception_giving(answer, question):
            return f"{advice_on(wrong_rule, self._settings)} ({wrong_rule})"
        if stage.startswith("net"):
            return self._hint_on_net(answer, question)
        if stage == "new":
            return self._hint_on_weight(answer, question)
        return f"Not quite. The rule is {self._learning}."

    def _hint_on_output(self, stage: str, part: int) -> str:
        if self._kind == "smooth":
            return f"Not quite: {self._output}. Give {FEWEST_PLACES} or more decimal places."
        if self._kind == "argmax":
            tie = TIE_RULES[self._settings.tie]
            return f"Not quite: y is the class with the largest net, and {tie}."
        if self._settings.side_of(self.values[stage][part]) == UNDECIDED:
            return "Not quite: under this rule such a net leaves y undecided, a mistake. Type u."
        reason = "look at net alone, not at t"
        if kind_of_step(self.step) == "tie":
            reason = "net is right at the tie, so the rule decides"
        return f"Not quite: {reason}. The rule is to {firing_rule(self._settings)}."

    def _hint_on_net(self, answer: Written, question: QuizItem) -> str:
        _, stage, part = question
        bare = without_offset(self._sheet, stage, self.values)[part]
        last = f"{self._settings.notation.verb} {self._settings.notation.name}"
        if self._fits(answer, 2 * bare - self.values[stage][part]):
            return f"Mind the offset's sign: {last}."
        inputs = "hidden neuron's h" if stage == "net" and "h" in self.values else "input"
        return f"Multiply each weight by its {inputs}, add those up, and {last}."

    def _hint_on_weight(self, answer: Written, question: QuizItem) -> str:
        values, settings, (name, _, part) = self.values, self._settings, question
        if settings.fixed and not name.startswith("w"):
            return f"{name} is fixed, so it stays as it is."
        if settings.batch and not self.step.ends_epoch:
            return "In a batch the weights hold still until the epoch ends."
        if not (any(values["e"]) or settings.batch or self.step.is_correction):
            return "y was right, so nothing changes."
        if not (values["dw"][part] or settings.batch or self._kind == "neuron"):
            return f"Check what its change comes to: {self._rule_for(name)}."
        if self._fits(answer, values["dw"][part]):
            return f"That is the change; add it to the old {name}."
        return f"Add the change to the old {name}: {self._rule_for(name)}."

    def _rule_for(self, weight: str) -> str:
        if weight.startswith("w") or self._kind in ("neuron", "each"):
            return self._learning
        return f"{self._learning}; its input is {self._settings.notation.sign}"

    def _misconception_giving(self, answer: Written, question: QuizItem) -> str | None:
        """A wrong rule for a stage that was answered rightly explains nothing."""
        values, (_, stage, part) = self.values, question
        answered = {each.stage for each in self.questions[: len(self.answers)]} - {stage}
        for name, sheet in wrong_rules(self._sheet, self._settings, self._kind):
            worked = sheet.work(values, lambda s, due: values[s] if s in answered else due)
            if self._fits(answer, worked[stage][part]):
                return name
        return None


class Tally:
    """A step counts if each of its answers was right at the first try."""

    def __init__(self) -> None:
        self.asked, self.missed = Counter[str](), Counter[str]()

    def add(self, quiz: Quiz) -> None:
        self.asked[kind := kind_of_step(quiz.step)] += 1
        self.missed[kind] += not quiz.is_flawless

    def __str__(self) -> str:
        return f"{self.asked.total() - self.missed.total()}/{self.asked.total()}"

    def review(self) -> str:
        kinds = (+self.missed).most_common()
        missed = [f"{n} of {self.asked[kind]} {KINDS[kind]}" for kind, n in kinds]
        return f"Steps that went wrong: {'; '.join(missed)}." if missed else "Every step was right."
