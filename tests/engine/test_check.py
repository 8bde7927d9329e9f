import csv
import io
from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from openpyxl import Workbook

from engine.check.compare import compare
from engine.check.sheet import read_sheet
from engine.formats.grid import Grid
from engine.formats.traces import Trace, trace_lines
from engine.numbers import show
from engine.run import Run
from engine.state import NEVER
from tests.support import finished, problems, run_of


def difference(rows, run):
    sheet = read_sheet(Grid("sheet", ",", enumerate(rows, 1)), run.data)
    comparison = compare(sheet, run)
    assert comparison.rows_checked == len(rows) - 1
    return next(((each.row + 1, each.position) for each in comparison.differences), None)


def exported(run, *part):
    return [line.split(",") for line in trace_lines(Trace(run, *part), "csv")]


@given(problems(), st.integers(1, 9), st.sampled_from([0, 7, NEVER]), st.booleans(), st.booleans())
def test_every_csv_export_passes(problem, first, more, corrections, after):
    assume(first <= finished(run := Run(*problem)).frontier.step)
    rows = exported(run, first, min(NEVER, first + more), corrections, after)
    assume(rows[1:])
    assert difference(rows, Run(*problem)) is None


@given(problems(st.integers(3, 9)), st.data())
def test_any_one_changed_cell_is_named(problem, data):
    run = Run(*problem)
    rows = exported(run, 1, NEVER, False, data.draw(st.booleans()))
    assume(len(rows) > 5 and run.frontier.corrections > 2)
    row, column = (
        data.draw(st.integers(1, len(rows) - 1)),
        data.draw(st.integers(0, len(rows[0]) - 1)),
    )
    old = Fraction(rows[row][column].replace("?", "0"))
    rows[row][column] = show(old + data.draw(st.sampled_from([1, -1, 7])))
    assert difference(rows, run) == (row, column)


def test_every_cell_of_the_classic_trace_is_watched():
    rows = exported(run := run_of())
    for row in range(1, len(rows)):
        for column in range(len(rows[0])):
            changed = [[*cells] for cells in rows]
            changed[row][column] = str(int(rows[row][column]) + 1)
            assert difference(changed, run) == (row, column)


@pytest.fixture
def sheet(perceptron):
    """Writes sheet.csv from a true trace, with some of its columns under other headings."""

    def write(command, columns=None, edit=lambda rows: rows):
        trace = list(csv.DictReader(io.StringIO(perceptron(f"trace {command} --format csv").out)))
        columns = columns or {name: name for name in trace[0]}
        rows = edit([list(columns.values()), *([step[name] for name in columns] for step in trace)])
        with open("sheet.csv", "w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows(rows)
        return rows

    return write


@pytest.mark.parametrize(
    "columns",
    [
        {"y": "Predicted", "t": "Output", "w2": "W_2", "theta": "θ"},
        {"y": "output", "t": "d", "dw1": "Δw1", "dtheta": "Δθ", "step": "No."},
        {"t": "y", "y": "ŷ", "error": "Error (t - y)", "net": "Weighted Sum", "theta": "Threshold"},
        {"x1": "A", "x2": "B", "t": "Target (t)", "y": "Actual output", "w1": "w1 (old)"},
    ],
    ids=str,
)
def test_usual_names_in_any_order(perceptron, sheet, columns):
    sheet("and", columns)
    result = perceptron("check sheet.csv --format json").json
    assert (result["matches"], result["rows_checked"], result["ignored"]) == (True, 24, [])


def test_a_bias_column_matches_a_run_in_threshold_notation(perceptron, sheet):
    sheet("and --bias 0 --after", {"w1": "w1", "b": "bias"})
    assert "b after (B)" in perceptron("check sheet.csv").out


def test_a_workbook_with_two_header_rows_spacers_and_notes(perceptron, sheet):
    rows = sheet(
        "or --after",
        {name: name for name in ("x1", "x2", "t", "y", "dw1", "dw2", "w1", "w2", "theta")},
    )
    book = Workbook()
    book.active.append(
        [None, "Inputs", None, "t", "y", "Change", None, "New weights", None, None, "rate", 1]
    )
    book.active.append([None, "x1", "x2", None, None, "w1", "w2", "w1", "w2", "θ"])
    book.active.append([None, None, None, None, "start", None, None, 0, 0, 0])
    for index, row in enumerate(rows[1:9]):
        book.active.append(
            [
                f"epoch {index // 4 + 1}" * (index % 4 == 0),
                *map(int, row),
                "well done" * (index == 2),
            ]
        )
        if index == 3:
            book.active.append([])
    book.save("mine.xlsx")
    assert "matches the run: 8 steps" in perceptron("check mine.xlsx or").out
    book.active["I10"] = 5
    book.save("mine.xlsx")
    result = perceptron("check mine.xlsx or")
    assert result.status == 1
    assert "cell I10: in step 6, w2 is 5 but should be 1" in result.out
    assert "net = 0*0 + 1*1 - 1 = 0" in result.out


def test_the_first_difference_as_json(perceptron, sheet):
    sheet("and", edit=lambda rows: [[*r[:8], "1", *r[9:]] if r[0] == "7" else r for r in rows])
    result = perceptron("check sheet.csv --format json").json
    assert result["first_difference"] == {"step": 7, "column": "theta", "found": 1, "expected": 2}
    assert (result["matches"], result["rows_checked"], result["explained_by"]) == (False, 24, None)


@pytest.mark.parametrize(
    "flags",
    [
        "--at-zero silent",
        "--rate 0.3",
        "--rate 0.1 --float",
        "--weights 0.5,-1 --threshold 2",
        "--fixed",
        "--order 3,1,4,2",
        "--order restart",
        "--bipolar",
        "--bipolar-inputs",
        "--rate 0.1 --weights 0.3,-0.1 --threshold 0.2 --fixed",
        "--at-zero mistake --bipolar --update target",
        "--rate 0.25 --at-zero silent --order 4,3,2,1",
        "--bias -1.5",
    ],
)
@pytest.mark.parametrize("after", ["", "--after"])
def test_a_sheet_made_under_other_settings_is_explained(perceptron, sheet, flags, after):
    sheet(f"and {flags} {after}")
    found = perceptron("check sheet.csv --format json").json["explained_by"]
    assert len(found) <= len(flags.split())
    assert perceptron(f"check sheet.csv {' '.join(found)}").status == 0


def test_rounding_and_noise_pass_but_zeros_do_not(perceptron, sheet):
    def spelled(spell):
        return lambda rows: [rows[0], *([spell(float(cell)) for cell in row] for row in rows[1:])]

    columns = {"w1": "w1", "theta": "theta"}
    for spell, status in (
        ("{:.2f}".format, 0),
        (lambda v: repr(v * (1 + 2e-16)), 0),
        ("{:.0f}".format, 1),
        ("{:.0f}.0".format, 1),
    ):
        sheet("and --rate 0.123", columns, spelled(spell))
        assert perceptron("check sheet.csv --rate 0.123").status == status


def test_rows_past_the_end_are_mentioned_but_no_fault(perceptron, sheet):
    sheet("xor --epochs 5")
    result = perceptron("check sheet.csv xor")
    assert result.status == 0
    assert "8 rows from line 14" in result.out


def test_a_column_can_be_named(perceptron, sheet):
    sheet("and", {"w1": "Gewicht", "theta": "Schwelle"})
    unplaced = perceptron("check sheet.csv")
    assert (unplaced.status, "nothing to compare" in unplaced.err) == (2, True)
    named = perceptron("check sheet.csv --column theta=Schwelle")
    assert (named.status, "Ignored: A (Gewicht)" in named.out) == (0, True)
    assert perceptron("check sheet.csv --column w2=a").status == 1
    assert perceptron("check sheet.csv --column w9=A").status == 2


@pytest.mark.parametrize(
    "content", ["", "w1,w2\n", "step,epoch\n1,1\n", "x1,x2,t\n0,0,0\n", "w1\nabc\n"]
)
def test_nothing_compared_is_an_error_never_a_match(perceptron, content):
    Path("sheet.csv").write_text(content)
    assert perceptron("check sheet.csv").status == 2


@pytest.mark.parametrize("content", ["w1,w2\n0,0\n5,5\n5,5\n5,5\n", "step,w1\n90,7\n91,7\n"])
def test_a_wrong_sheet_is_never_read_as_lying_past_the_end(perceptron, content):
    Path("sheet.csv").write_text(content)
    assert perceptron("check sheet.csv 0000").status == 1
