"""A workbook's sheets as rows of text cells. Formulas give their saved values."""

import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, partial
from typing import Any

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from engine.base.errors import Ambiguity, InputError
from engine.base.words import listed, quoted

CELL_BYTES = 10  # that even an empty cell takes once it is read
# Such a cell reads as empty. One whose result is empty text has the type "str".
UNCALCULATED = re.compile(rb'<c r="(\w+)"(?![^>]*"str")[^>]*><f[^<]*</f>(?:<v ?/>|<v></v>)?</c>')
# XlsxWriter saves 0 for each formula, and asks whatever opens the workbook to work them out.
PLACEHOLDER = re.compile(rb'<c r="(\w+)"[^>]*><f[^<]*</f><v>0</v></c>')
TO_BE_CALCULATED = re.compile(rb'fullCalcOnLoad="(?:1|true)"')


class Workbook:
    """`most_bytes` is the limit on its size, unpacked."""

    def __init__(self, content: bytes, name: str, most_bytes: int) -> None:
        self._name, self._most_bytes = name, most_bytes
        with self._reading():
            is_zip = content.startswith(b"PK")
            self._archive = archive = zipfile.ZipFile(io.BytesIO(content)) if is_zip else None
            if archive and sum(part.file_size for part in archive.infolist()) > most_bytes:
                raise InputError(f"{name} unpacks to over {most_bytes >> 20} MB; save it as CSV.")
            self._book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        self._sheet = cache(partial(self._book.get_sheet_by_name, load_merged_cells=False))
        sheets = [s for s in self._book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
        self._titles = [each.name for each in sheets]
        self.visible = [each.name for each in sheets if each.visible == SheetVisibleEnum.Visible]

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except InputError:
            raise
        except Exception:  # a damaged workbook can fail in zipfile, in zlib or in calamine
            raise InputError(
                f"{self._name} is not a readable workbook: it is damaged, locked, or another kind "
                "of archive. Save its table as .xlsx or CSV."
            ) from None
        except BaseException as error:
            if type(error).__name__ != "PanicException":  # calamine's, which cannot be imported
                raise
            raise InputError(
                f"{self._name} has a cell that cannot be read, such as a date or a duration out of "
                "range. Format its cells as numbers, or save its table as CSV."
            ) from None

    def choose(self, wanted: str | None) -> str:
        """The title of the sheet that is wanted, or else of the only one with a table."""
        titles, problem = self.visible, f"has no sheet {quoted(wanted or '')}"
        with self._reading():
            if wanted:
                found = [title for title in self._titles if title.casefold() == wanted.casefold()]
            else:
                titles = found = [t for t in titles if _has_table(self._sheet(t))] or [titles[0]]
                problem = "has tables on several sheets"
        if len(found) != 1:
            choices = listed([*map(quoted, titles)], conjunction="or")
            error = InputError if wanted else Ambiguity
            raise error(f"{self._name} {problem}; choose {choices} with --sheet.", "sheet")
        return found[0]

    def cells(self, title: str) -> list[list[str]]:
        with self._reading():
            sheet, most = self._sheet(title), self._most_bytes // CELL_BYTES
            self._refuse_uncalculated(self._book.sheet_names.index(title))
            if (sheet.total_height + 1) * (sheet.total_width + 1) > most:
                raise InputError(f"{self._name} spans over {most:,} cells; clear those far away.")
            rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
        return [["" if cell == "" else _text(cell) for cell in row] for row in rows]

    def _part(self, path: str) -> bytes:
        archive = self._archive
        return archive.read(path) if archive and path in archive.namelist() else b""

    def _refuse_uncalculated(self, index: int) -> None:
        """Only libraries leave formulas without values, and they number their sheets in order."""
        xml = self._part(f"xl/worksheets/sheet{index + 1}.xml")
        if b"</f>" not in xml:
            return
        is_pending = TO_BE_CALCULATED.search(self._part("xl/workbook.xml"))
        if found := UNCALCULATED.search(xml) or (is_pending and PLACEHOLDER.search(xml)):
            raise InputError(
                f"{self._name}, cell {found[1].decode()}: the formula has no saved value. "
                "Open the file in a spreadsheet program, and save it again."
            )


def _text(cell: Any) -> str:
    if isinstance(cell, float):
        return f"{cell:.15g}"  # as a spreadsheet shows it
    return str(getattr(cell, "value", cell)).replace("\n", " ")  # an error has its #NAME as a value


def _has_table(sheet: Any) -> bool:
    return sheet.width > 1 and any(len(row) - row.count("") > 1 for row in sheet.iter_rows())
