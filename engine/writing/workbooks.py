"""Workbooks for people: a handout to fill in, and a gradebook. Text is never a formula."""

from collections.abc import Sequence
from io import BytesIO
from typing import IO, Any

from openpyxl import Workbook
from openpyxl.styles import Alignment, Border, Font, NamedStyle, PatternFill, Side
from openpyxl.utils import get_column_letter

from engine.base.numbers import NUMBER
from engine.base.words import printable
from engine.writing.handouts import Handout

BOLD_FONT, TITLE_FONT = Font("Calibri", 11, bold=True), Font("Calibri", 14, bold=True)
PLAIN_FONT = Font("Calibri", 11)
GIVEN_FILL, OPEN_FILL = (
    PatternFill("solid", fgColor="EEEEEE"),
    PatternFill("solid", fgColor="FFFBE6"),
)
THIN_LINE = Side("thin", color="999999")
BOXED = Border(THIN_LINE, THIN_LINE, THIN_LINE, THIN_LINE)
EPOCH_END = Border(THIN_LINE, THIN_LINE, THIN_LINE, Side("medium", color="333333"))
CENTRED, WRAPPED = Alignment(horizontal="center"), Alignment(wrap_text=True, vertical="top")
COLUMN_WIDTH, LINE_HEIGHT = 10, 15
UPRIGHT_COLUMNS = 17


def _put(sheet: Any, row: int, column: int, value: object, **looks: object) -> None:
    cell = sheet.cell(row, column, (printable(value) or None) if isinstance(value, str) else value)
    if isinstance(cell.value, str):
        cell.data_type = "s"
    for name, look in looks.items():
        setattr(cell, name, look)


def _save(book: Workbook, file: IO[bytes]) -> None:
    book.save(whole := BytesIO())  # openpyxl leaves its archive open if a write fails
    file.write(whole.getvalue())


def write_handout(handout: Handout, file: IO[bytes]) -> None:
    title, facts, names, rows, given, epoch_ends = handout
    book = Workbook()
    sheet = book.worksheets[0]
    sheet.title = "Exercise"
    _put(sheet, 1, 1, title, font=TITLE_FONT)
    for number, (label, text) in enumerate(facts, 2):
        _put(sheet, number, 1, label, font=BOLD_FONT, alignment=WRAPPED)
        _put(sheet, number, 2, text, alignment=WRAPPED)
        sheet.merge_cells(start_row=number, end_row=number, start_column=2, end_column=len(names))
        lines = 1 + len(text) // (COLUMN_WIDTH * (len(names) - 1))
        sheet.row_dimensions[number].height = LINE_HEIGHT * lines
    top = len(facts) + 3
    for column, name in enumerate(names, 1):
        _put(
            sheet,
            top,
            column,
            name,
            font=BOLD_FONT,
            alignment=CENTRED,
            border=BOXED,
            fill=GIVEN_FILL,
        )
        sheet.column_dimensions[get_column_letter(column)].width = max(COLUMN_WIDTH, len(name) + 1)
    # Named styles, since setting each cell's looks takes several times as long.
    for name, fill in (("given", GIVEN_FILL), ("to fill in", OPEN_FILL)):
        book.add_named_style(NamedStyle(name, PLAIN_FONT, fill, BOXED, CENTRED))
        book.add_named_style(NamedStyle(f"{name}, last", PLAIN_FONT, fill, EPOCH_END, CENTRED))
    for index, cells in enumerate(rows):
        for column, text in enumerate(cells, 1):
            style = "to fill in" if index and column > given else "given"
            style += ", last" if index in epoch_ends else ""
            value = float(text) if NUMBER.fullmatch(text) else text
            _put(sheet, top + 1 + index, column, value, style=style)
    if len(names) > UPRIGHT_COLUMNS:
        sheet.page_setup.orientation = "landscape"
    sheet.sheet_view.showGridLines = False
    sheet.sheet_properties.pageSetUpPr.fitToPage = True  # type: ignore[union-attr]
    _save(book, file)


def write_gradebook(
    rows: Sequence[Sequence[object]], summary: Sequence[str], file: IO[bytes]
) -> None:
    book = Workbook()
    sheet = book.worksheets[0]
    sheet.title, sheet.freeze_panes = "Marks", "A2"
    for column, cells in enumerate(zip(*rows, strict=True), 1):
        _put(sheet, 1, column, cells[0], font=BOLD_FONT, fill=GIVEN_FILL)
        shown_as = "0%" if cells[0] == "score" else "General"
        for number, value in enumerate(cells[1:], 2):
            _put(sheet, number, column, value, number_format=shown_as)
        longest = 6 if cells[0] == "score" else max(len(str(value or "")) for value in cells)
        sheet.column_dimensions[get_column_letter(column)].width = min(60, longest + 2)
    second = book.create_sheet("Summary")
    for number, line in enumerate(summary, 1):
        _put(second, number, 1, line)
    _save(book, file)
