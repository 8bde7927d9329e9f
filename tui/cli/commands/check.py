import re

import click

from engine.base.errors import InputError
from engine.checking.fields import named
from engine.checking.logs import read_sheet
from engine.checking.step_lines import has_step_lines
from engine.checking.tables import Check
from engine.learning.problem import Problem
from engine.learning.settings import OPTIONS, PRESETS, read_settings
from engine.reading.files import WORKBOOK_ENDINGS, File, read_file
from engine.reading.sources import file_choices, is_built_in
from engine.teaching.assignments import refuse_handout
from engine.writing.check_reports import report_fields, report_lines
from engine.writing.results import json_text
from tui.cli import plumbing
from tui.cli.commandlines import command_line, flags_typed, reopening
from tui.cli.output import Call, emit, one_standard_input, open_problem

EXIT_DIFFERENCE = 1


@plumbing.command(
    "check",
    "check homework.xlsx",
    "check mine.csv or --rate 0.1",
    "check mine.csv --columns epoch,x1,x2,t,net,y,w1,w2,ignore",
    prints=["table", "json"],
)
@click.option("--columns", default="", metavar="NAME,...", help="Name every column, in order.")
@click.option("--column", "each", multiple=True, metavar="NAME=COL", help="Name one column.")
@click.argument("sheet_path", metavar="SHEET", type=plumbing.PATH)
@click.argument("data", required=False, shell_complete=plumbing.complete_data)
@plumbing.settings_flags
def command(call: Call, sheet_path: str, columns: str, each: tuple[str, ...]) -> int:
    """SHEET is a table (text, Markdown, LaTeX or a workbook), or - for a pipe. The status is 0 if
    it is right, 1 if it is wrong, and 2 if it cannot be judged. A program needs no DATA or flags if
    it prints, before each update:

    \b
      print(f"@step x={x} t={t} w={w} b={b}")
    """
    data, typed, style, _, output = call
    one_standard_input(sheet_path, data)
    read_settings(typed)  # first, so that a typo is not kept waiting by a pipe
    # --sheet belongs to SHEET, unless only DATA is a workbook.
    is_workbook = sheet_path.lower().endswith(WORKBOOK_ENDINGS)
    for_data = data and not is_built_in(data) and not is_workbook
    file = read_file(sheet_path, typed.get("encoding"), None if for_data else typed.get("sheet"))
    for_problem = typed if for_data else {**typed, "sheet": ""}
    if has_step_lines(file):
        return _check_program(file, data, for_problem, style, output)

    def again(other: str | None, flags: list[str]) -> str:
        words = [*filter(None, [(other or data or "").strip()]), *flags_typed(typed)]
        flags = flags or (["--columns", columns] if columns else [])
        return command_line("check", sheet_path, *words, *flags)

    problem = open_problem(data or "and", for_problem)
    refuse_handout(file, problem)
    sheet = read_sheet(file)
    del file  # a long sheet's lines are no longer needed
    names = (heading.name or "" for heading in named(sheet, problem).headings)
    has_bias = any(re.match(r"(new |d)?b($|_)", name) for name in names)
    is_drawn = problem.settings.hidden and problem.settings.starts_at_random  # its offsets too
    if has_bias and not (problem.settings.uses_bias or "threshold" in typed or is_drawn):
        problem = Problem(problem.source, problem.settings._replace(bias=0))  # the sheet's notation
    mark = file_choices(typed).get("decimal", "")
    report = Check(
        named(sheet, problem, columns, each), problem, again, bool(columns), mark
    ).report()
    emit([json_text(report_fields(report))] if style == "json" else report_lines(report), output)
    return 0 if report.matches else EXIT_DIFFERENCE


def _check_program(
    file: File, data: str | None, typed: dict[str, str], style: str, output: str | None
) -> int:
    # These bring in the proofs, which a table does without.
    from engine.checking.programs import judge_program
    from engine.writing.program_reports import program_fields, program_lines

    given = {*typed, *PRESETS[typed.get("preset", "classic").lower()]}
    if typed.get("preset", "").lower() == "classic":
        given |= {"rate", "fixed", "at-zero", "bipolar", "update", "batch"}
    fields = {option.field for option in OPTIONS if option.name in given}
    settings, problem = read_settings(typed), open_problem(data, typed) if data else None
    has_several = settings.is_smooth or settings.hidden or settings.multiclass == "argmax"
    has_classes = fields & {"tie", "lower"} or typed.get("classes", "").count(",") > 1
    if has_several or (not problem.is_perceptron if problem else has_classes):
        raise InputError(
            "@step lines are for one threshold neuron. Print a table instead, under the headings "
            "that trace gives with these flags."
        )
    runs = judge_program(file, settings, fields, problem)
    if style == "json":
        emit([json_text(program_fields(runs, reopening))], output)
    else:
        emit(program_lines(file.name, runs, reopening), output)
    return 0 if runs[-1].is_right else EXIT_DIFFERENCE
