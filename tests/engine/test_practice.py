import pytest
from hypothesis import given

from engine.base.errors import InputError
from engine.learning.run import Run
from engine.teaching.practice import Quiz, Tally
from tests.support import dataset, naive, problems, run_of

RIGHT = ["9", "1", "0", "0.5", "0.5"]  # net, y, w1, w2 and b


def quiz_after(*answers, point=(2, 3), side=-1, **typed):
    typed = {"rate": "0.5", "weights": "1,2", "bias": "1"} | typed
    quiz = Quiz(next(iter(run_of(dataset([point, (9, 9)], [side, -side]), **typed).steps(1, 1))))
    for text in answers:
        assert quiz.answer(text).is_right, text
    return quiz


def test_it_asks_for_net_y_each_weight_and_the_offset():
    quiz = quiz_after(*RIGHT)
    assert [question.name for question in quiz.questions] == ["net", "y", "w1", "w2", "b"]
    assert (quiz.answers, quiz.question, quiz.is_flawless) == (RIGHT, None, True)


@given(problems(every_rule=True))
def test_a_naive_perceptrons_answers_are_right_and_others_wrong(problem):
    sign = problem.settings.notation.sign
    for step, (_, net, y, (*w, b)) in zip(
        Run(problem).steps(1, 6), naive(problem)[1], strict=False
    ):
        quiz = Quiz(step)
        for value in (net, y, *w, sign * b):
            assert not quiz.answer(f"{float(value or 0) + 3:.9f}").is_right
            assert quiz.answer("u" if value is None else f"{float(value):.12f}").is_right
        assert quiz.question is None


@pytest.mark.parametrize(
    "text", ["1/2", "2/4", ".5", "0,5", "2+0.5*(0-1)*3", "2 - 1.5 = 0.5", " +0.50 ", "5e-1"]
)
def test_a_number_may_be_written_in_any_usual_way(text):
    assert quiz_after(*RIGHT[:3]).answer(text).is_right


@pytest.mark.parametrize(
    ("text", "is_right"),
    [("−0.3702", True), ("-0.37", True), ("-0.36", False), ("0.37", False), ("0", False)],
)
def test_sensible_rounding_is_accepted(text, is_right):
    quiz = quiz_after("1", "1", "-0.2468", rate="0.1234", weights="0,0")
    assert quiz.answer(text).is_right == is_right


def test_an_empty_answer_leaves_a_weight_as_it_is():
    assert quiz_after("9", "1", "", "", "", side=1).answers == ["9", "1", "1", "2", "1"]
    assert "does change" in quiz_after("9", "1").answer("").text


@pytest.mark.parametrize("text", ["", "nine", "1/0", "nan", "1 2"])
def test_what_is_no_number_costs_nothing(text):
    quiz = quiz_after()
    with pytest.raises(InputError, match="such as"):
        quiz.answer(text)
    assert (quiz.is_flawless, quiz.answers) == (True, [])


@pytest.mark.parametrize(
    ("asked", "text", "hint"),
    [
        (0, "8", "offset-not-in-net"),
        (0, "7", "offset's sign"),
        (1, "0", "w.x + b >= 0"),
        (2, "2", "reversed-error"),
        (2, "0.5", "without-x"),
        (2, "-1", "That is the change"),
        (4, "1.5", "offset-sign"),
        (4, "0", "offset-without-rate"),
    ],
)
def test_a_hint_fits_the_mistake(asked, text, hint):
    feedback = quiz_after(*RIGHT[:asked]).answer(text)
    assert (feedback.is_right, hint in feedback.text) == (False, True), feedback.text


def test_the_hints_that_need_another_step():
    assert "updates-when-right" in quiz_after("9", "1", side=1).answer("2").text
    assert "offset-per-weight" in quiz_after("9", "1", "0.8", "1.7", rate="0.1").answer("0.8").text
    assert "until the epoch ends" in quiz_after("9", "1", batch="on").answer("0").text


def test_a_second_try_shows_the_arithmetic():
    quiz = quiz_after()
    lines = ["1*2 + 2*3 + 1 = 9", "so y = 1", "(0-1)*2 = 0", "(0-1)*3 = 0.5", "(0-1) = 0.5"]
    for answer, arithmetic in zip(RIGHT, lines, strict=True):
        assert arithmetic not in quiz.answer("77").text
        assert arithmetic in quiz.answer("77").text
        assert quiz.answer(answer).is_right


def test_the_score_counts_flawless_steps_and_says_which_kinds_went_wrong():
    score, missed = Tally(), quiz_after()
    score.add(quiz_after(*RIGHT))
    assert (str(score), score.review()) == ("1/1", "Every step was right.")
    for text in ("77", *RIGHT):
        missed.answer(text)
    score.add(missed)
    score.add(quiz_after("9", "1", "", "", "", side=1))
    assert str(score) == "2/3"
    assert score.review() == "Steps that went wrong: 1 of 2 that fired wrongly."
