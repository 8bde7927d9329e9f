"""The run's panels, but each step must be worked out before it is shown."""

from collections.abc import Callable, Iterator
from random import randrange

from engine.base.errors import InputError
from engine.explaining.arithmetic import rule_formula, rules_of
from engine.explaining.outcomes import outcome_sentence
from engine.learning.problem import Problem
from engine.learning.settings import DEFAULTS, MAX_SEED
from engine.learning.worksheet import split_cell
from engine.playback.player import Player
from engine.teaching.exercises import Exercises
from engine.teaching.practice import Quiz, Tally
from tui.dialogs.help import help_dialog
from tui.drawing import styled
from tui.drawing.styled import Line
from tui.screens.run_screen import VIEW_KEYS, RunScreen
from tui.terminal.keys import HELP, QUIT, Key, bindings, hints
from tui.widgets.line_edit import LineEdit
from tui.widgets.plot import Focus, Plotter

KEYS = (
    Key(
        "enter",
        "answer",
        "Answer; with nothing typed, a weight stays as it is",
        ("Enter", "answer"),
    ),
    Key("n", "fresh", "A new exercise, under the same rule", ("n", "new exercise")),
    *VIEW_KEYS,
    Key("escape", "leave", "Back to the run", ("Esc", "back")),
    HELP,
    QUIT,
)
SHOWN_INPUTS = 6


class PracticeScreen(RunScreen, inherit_bindings=False):
    BINDINGS = bindings(KEYS)

    def __init__(
        self,
        problem: Problem,
        step: int,
        plotter: Plotter,
        on_leave: Callable[[Problem, int], None],
    ) -> None:
        super().__init__(Player(problem, step), plotter)
        self._on_return = on_leave
        self.table.hint = styled.line("Work out the first step below")
        self._exercises: Iterator[Problem] | None = None
        self._begin()

    def _begin(self) -> None:
        self._score = Tally()
        self._ask()

    def _ask(self) -> None:
        moved = self.player.position()
        self._quiz = None if moved.at_end else Quiz(moved.page(moved.state.step + 1, 1)[0])
        self._typed, self._said = LineEdit(), styled.line()
        self.conceals = self.hides_line = self._quiz is not None

    def _update(self) -> None:
        self.show(self.player.position())

    # Keys

    def take_input(self, key: str, text: str) -> bool:
        if not (self._quiz and (question := self._quiz.question)):
            return False
        problem = self.player.problem
        has_band = not problem.settings.y_between and problem.wiring.kind != "argmax"
        may_be_undecided = question.stage == "y" and has_band
        in_answers = ("u?" if may_be_undecided else "") + ("eE" if self._typed.value else "")
        is_command = len(text) == 1 and (text.isalpha() or text == "?") and text not in in_answers
        # A letter that begins a class's name is typed, and so are all that follow it.
        is_name = any(self._typed.value or word[0] == text.lower() for word in self._quiz.classes)
        if (is_command and not is_name) or not self._typed.take(key, text):
            return False
        self.redraw("explanation")
        return True

    def action_answer(self) -> None:
        if not (quiz := self._quiz):
            return
        try:
            is_right, hint = quiz.answer(self._typed.value)
            self._said = styled.line((hint, styled.MISTAKE))
        except InputError as error:
            is_right, self._said = False, styled.line((str(error), styled.NOTE))
        self._typed = LineEdit()
        self.hides_line = bool(quiz.question and quiz.question.stage != "new")
        if is_right and not quiz.question:
            self._score.add(quiz)
            self.player.step(1)
            self._ask()
            praise = "is right" if quiz.is_flawless else "is done"
            self._said = styled.line((f"Step {quiz.step.number} {praise}.", styled.GOOD))
        self._update()

    def action_fresh(self) -> None:
        problem = self.player.problem
        settings = problem.settings.with_plain_data()
        settings = settings._replace(seed=randrange(MAX_SEED), keep=DEFAULTS.keep)
        if isinstance(settings.order, tuple) or problem.width != 2 or not problem.wiring.is_lone:
            settings = settings._replace(order=DEFAULTS.order, weights=None)
        settings = settings._replace(epochs=None) if settings.is_smooth else settings
        like = problem.data if problem.wiring.codes else None
        try:
            self._exercises = self._exercises or iter(Exercises(settings, like=like))
            self.player.load(next(self._exercises))
        except InputError as error:
            self._exercises = None
            self.remark(str(error))
            return
        self._begin()
        self._update()

    def action_leave(self) -> None:
        self._on_return(self.player.problem, self.player.state.step)
        self.app.pop_screen()

    async def action_help(self) -> None:
        await self.open(help_dialog({"Practice": KEYS}))

    # Drawing

    def activity(self) -> Line:
        return styled.line((f" score {self._score} ", styled.NOTE + styled.CURSOR + styled.BOLD))

    def current(self) -> Focus | None:
        return Focus(self._quiz.step.row) if self._quiz else None

    def draw_keys(self, width: int) -> Line:
        return styled.key_hints(hints(KEYS if self._quiz else KEYS[1:]), width)

    def draw_words(self, width: int, height: int) -> list[Line]:
        problem, end = self.moved.problem, self.moved.end
        rule = rule_formula(problem.settings, problem.wiring.kind)
        question = self._quiz and self._quiz.question
        if question and len(rule) > width - 4 and not problem.is_perceptron:
            is_backward = question.stage in ("e", "e_h", "new")
            rule = rules_of(problem.settings, problem.wiring.kind)[is_backward]
        heading = styled.heading(rule, width, style=styled.PLAIN)
        if self._quiz:
            step = styled.wrap(self._draw_step(self._quiz), width)
            said = styled.wrap(self._said, width)
            *earlier, asking = self._draw_answers(self._quiz, width)
            room = height - 2 - len(said)
            step = step[: max(0, room)]
            return [heading, *step, *earlier[: max(0, room - len(step))], asking, *said]
        score = f"You got {self._score} steps right. ", styled.BOLD
        verdict = styled.line(score, self._score.review())
        outcome = outcome_sentence(end) if end else ""
        again = styled.line(outcome, " Press ", ("n", styled.KEY), " for a new exercise.")
        return [heading, *styled.wrap_all([verdict, again], width)]

    def _draw_step(self, quiz: Quiz) -> Line:
        """What is given, with the weights that the question needs."""
        words, problem = quiz.words, quiz.step.problem
        assert quiz.question is not None

        def vector(stage: str, parts: range) -> str:
            return f"({','.join(words.value(stage, n) for n in parts[:SHOWN_INPUTS])})"

        wiring, targets = problem.wiring, range(len(quiz.values["t"]))
        t = vector("t", targets) if targets[1:] else words.value("t")
        given = [f"x = {vector('x', range(problem.width))}", f"t = {t}"]
        needed = [split_cell(quiz.question.name)[1]]
        if wiring.is_lone or quiz.question.stage == "e_h":
            needed = wiring.names[wiring.hidden :]
        for name, span in zip(wiring.names, wiring.spans, strict=True):
            if name in needed:
                own = "" if wiring.is_lone else f"_{name}"
                given.append(f"w{own} = {vector('w', span[:-1])}")
                given.append(
                    f"{problem.settings.notation.name}{own} = {words.value('w', span[-1])}"
                )
        return styled.line((f"Step {quiz.step.number}:  ", styled.BOLD), "   ".join(given))

    def _draw_answers(self, quiz: Quiz, width: int) -> list[Line]:
        """The answers so far, and then the question."""
        question = quiz.question
        assert question is not None
        is_weight = question.stage == "new"
        asking = styled.line(
            (f" {'new ' if is_weight else ''}{question.name} = ", styled.BOLD),
            self._typed.draw(14, "Enter: stays" if is_weight else ""),
        )
        answers = zip(quiz.questions, quiz.answers, strict=False)
        done = [styled.line((f" {q.name} = {answer}  ", styled.GOOD)) for q, answer in answers]
        return styled.flowing([*done, asking], width)
