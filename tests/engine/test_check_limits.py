"""Each tolerance and bound of the checker, from both sides."""

import re
from decimal import Decimal
from pathlib import Path

import pytest

from engine.checking import causes
from engine.checking.written import Sign, Tolerance, is_same, read_cell
from tests.engine.test_programs import POINTS, STYLES, program


@pytest.mark.parametrize(
    ("text", "due", "passes"),
    [
        ("0.300000000002", "0.3", True),  # double precision
        ("0.300000000004", "0.3", False),
        ("0.3000002", "0.3", True),  # single precision
        ("0.3000004", "0.3", False),
        ("3.000002", "3", True),
        ("9.00001", "9.000005", False),  # too few digits for it,
        ("0.3000002001", "0.3", False),  # and too many
        ("1000000000001", "1000000000000", False),
    ],
)
def test_float_noise(text, due, passes):
    assert is_same(read_cell(text), Decimal(due), 0.1) == passes


@pytest.mark.parametrize(
    ("text", "due", "column", "rate", "passes"),
    [
        ("0.13", "0.125", 2, 0.1, True),
        ("0.13", "0.1249", 2, 0.1, False),
        ("0.12", "0.1299", 2, 0.1, True),  # cut off
        ("0.12", "0.13", 2, 0.1, False),
        ("-0.12", "-0.1299", 2, 0.1, True),
        ("0.13", "0.125", 2, 0.02, True),  # half an update
        ("0.13", "0.125", 2, 0.019, False),
        ("0.13", "0.125", 3, 0.1, True),  # by itself, far finer than an update,
        ("0.13", "0.125", 3, 0.09, False),
        ("12.13", "12.125", 3, 0.09, True),  # or with four digits
        ("2.13", "2.125", 3, 0.09, False),
        ("0.1", "0.125", 3, 1, False),
    ],
)
def test_rounding(text, due, column, rate, passes):
    assert bool(Tolerance(rate, column).fit(read_cell(text), Decimal(due))) == passes


def test_working_has_a_length():
    assert (read_cell("1+" * 199 + "10").value, read_cell("1+" * 200 + "1")) == (209, Sign.WORDS)


def status(perceptron, text, words=""):
    Path("sheet").write_text(text)
    return perceptron(f"check sheet {words}").status


def test_other_settings_are_bounded_by_a_count(perceptron, monkeypatch):
    tried, problem = [], causes.Problem
    monkeypatch.setattr(causes, "Problem", lambda *args: tried.append(args) or problem(*args))
    status(perceptron, "w1,w2,theta\n" + "".join(f"{n * n}.5,{n},{n % 3}\n" for n in range(1, 9)))
    assert len(tried) == 120


@pytest.mark.parametrize(("idle", "found"), [(36, 1), (39, 2)])
def test_the_rate_is_read_off_the_first_forty_records(perceptron, idle, found):
    run = f"'{'1:1 ' * idle}-1:1 2:0' --weights 1 --epochs 2"
    sheet = perceptron(f"trace {run} --rate 0.3 --format csv").out
    weights = "".join(",".join(line.split(",")[5:7]) + "\n" for line in sheet.splitlines())
    assert status(perceptron, weights, run) == found


@pytest.mark.parametrize(("step", "found"), [(2_000_000, 0), (2_000_001, 2)])
def test_a_counter_may_start_far_on(perceptron, step, found):
    sheet = perceptron(f"trace xor --epochs 1e6 --steps {step} --format csv").out
    assert status(perceptron, sheet, "xor --epochs 1e6") == found


@pytest.mark.parametrize(("step", "found"), [(228, 0), (229, 2)])
def test_a_counter_may_start_a_little_past_the_end(perceptron, step, found):
    assert status(perceptron, f"step,w1,w2,theta\n{step},2,1,3\n") == found


@pytest.mark.parametrize(("faulty", "found"), [(200, 1), (201, 2)])
def test_so_many_records_may_have_slips_and_ten_are_listed(perceptron, faulty, found):
    header, *rows = perceptron("trace xor --epochs 300 --format csv").out.splitlines()
    for index in range(1, 1 + 5 * faulty, 5):
        rows[index] = rows[index].rpartition(",")[0] + ",9"
    Path("sheet").write_text("\n".join([header, *rows]))
    result = perceptron("check sheet xor")
    assert (result.status, result.out.count("  At cell")) == (found, 10 * (found == 1))


@pytest.mark.parametrize(("count", "is_offered"), [(40, True), (41, False)])
def test_a_sheets_own_rows_are_offered_if_they_are_few(perceptron, count, is_offered):
    Path("sheet").write_text("x1,x2,t,y\n" + "".join(f"{n},7,{n % 2},1\n" for n in range(count)))
    assert ("'0,7:0 1,7:1" in perceptron("check sheet").err) == is_offered


@pytest.mark.parametrize(("epochs", "said"), [(5000, "of 20,000"), (20_000, "of a longer run")])
def test_the_runs_length_is_given_if_it_is_near(perceptron, epochs, said):
    perceptron("trace xor --steps :4 -o sheet")
    assert said in perceptron(f"check sheet xor --epochs {epochs}").out


def moved(output, by):
    """With the last line's offset moved."""
    *lines, last = [line for line in output.splitlines() if "@step" in line]
    return "\n".join([*lines, re.sub(r"(?<=b=\[).*(?=\])", lambda b: repr(float(b[0]) + by), last)])


@pytest.mark.parametrize(
    ("start", "rate", "by", "found"),
    [(100, 1, 0.0019, 0), (100, 1, 0.0021, 2), (0, 1e-5, 1.9e-8, 0), (0, 1e-5, 2.2e-8, 2)],
)
def test_a_program_may_print_six_digits_or_eight_decimals(perceptron, start, rate, by, found):
    rows = [((1,), 0), ((2,), 1), ((1.5,), 0), ((1,), 0)]
    output = program(rows, (0, start), rate, epochs=1, update=lambda e, x, t, r: (e * r * x, e * r))
    assert status(perceptron, moved(output, by)) == found


@pytest.mark.parametrize(("unit", "found"), [(2**-10, 1), (2**-11, 0)])
def test_a_tie_is_free_only_where_floats_may_have_rounded(perceptron, unit, found):
    # The fourth row is a new one, so that the update cannot be a batch's sum.
    lines = [(1, 0, 1, -1), (1, 1, 1, -1), (2, 0, 1, -1), (3, 1, -1, -2)]
    output = "".join(f"@step x={x} t={t} w={w * unit} b={b * unit}\n" for x, t, w, b in lines)
    assert status(perceptron, output) == found


@pytest.mark.parametrize(("rate", "found"), [(0.101, 0), (0.093, 2)])
def test_an_update_must_be_ten_times_the_last_digit(perceptron, monkeypatch, rate, found):
    monkeypatch.setitem(STYLES, "python", lambda values: " ".join(f"{v:.2f}" for v in values))
    assert status(perceptron, program(POINTS, (-0.3, -0.2, 0.1), rate), f"--rate {rate}") == found


@pytest.mark.parametrize(("count", "is_given"), [(400, True), (600, False)])
def test_a_command_is_given_if_it_is_short_enough(perceptron, count, is_given):
    Path("sheet").write_text(program([((n, 1), n % 2) for n in range(count)], rate=1, epochs=2))
    assert ("\n  perceptron " in perceptron("check sheet").out) == is_given


@pytest.mark.parametrize(("miscopied", "found"), [(1, 1), (2, 2)])
def test_one_miscopied_input_is_a_slip_and_two_are_other_data(perceptron, miscopied, found):
    rows = [line.split(",") for line in perceptron("trace and --format csv").out.splitlines()]
    for row in rows[1 : 1 + miscopied]:  # where w1 is 0, so that nothing else changes
        row[rows[0].index("x1")] = "9"
    assert status(perceptron, "\n".join(",".join(row[3:11]) for row in rows)) == found


@pytest.mark.parametrize(("y", "found"), [("1.0", 0), ("1.0000002", 1)])
def test_a_class_carries_no_noise(perceptron, y, found):
    header, first, *rows = perceptron("trace and --format csv").out.splitlines()
    cells = dict(zip(header.split(","), first.split(","), strict=True)) | {"y": y}
    assert status(perceptron, "\n".join([header, ",".join(cells.values()), *rows])) == found
