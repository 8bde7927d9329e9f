"""A file as a sheet: a table, the trace as JSON, or a log of `name=value` or `name: value`."""

import json
import re

from engine.checking.names import WEIGHT, name_of
from engine.checking.sheet import Heading, Sheet, SheetRecord, sheet_of_grid
from engine.checking.written import FIGURE
from engine.reading.files import File
from engine.reading.grid import SAMPLE_LINES, read_grid

_VALUE = rf"(?:array\()?\[[^\[\]]*\]\)?|\([^()]*\)|{FIGURE}(?![\w.]*\d)"
_NAME = r"(?:(?:new|old|final|updated|initial) )?[^\W\d][\w-]*"
# A counter may do without a sign, as in `Epoch 3/10`.
_PAIR = re.compile(
    rf"(?i)({_NAME})\s*[=:]\s*({_VALUE})|\b(epoch|step|iteration)\s+(\d+)(?:/\d+)?\b"
)
_RESULT = re.compile(rf"Result : ((?:{FIGURE}\*\(x\d+\)\+?)+)-({FIGURE})=0")


def read_sheet(file: File) -> Sheet:
    if file.lines[:1] == ['{"steps": [']:
        return _from_json(file)
    return _read_log(file) if _is_log(file) else sheet_of_grid(read_grid(file))


def _is_log(file: File) -> bool:
    """Whether most lines with numbers label them, and are no rows of a table."""
    lines = [line for line in file.lines[:SAMPLE_LINES] if re.search(r"(?<!\w)\d", line)]
    labelled = sum(not re.search(r"(?<!\w)\d|\|", _PAIR.sub("", line)) for line in lines)
    return 2 * labelled > len(lines) or "".join(file.lines[:1]).startswith(('{"steps": [', "No: "))


def _read_log(file: File) -> Sheet:
    """A record ends where a name comes again. The program's own formats count as tables."""
    sheet, texts = Sheet(file.name), dict[str, str]()
    places: dict[str, int] = {}
    record: list[str | None] = []
    for number, line in enumerate(file.lines, 1):
        pairs = [(a or c, b or d) for a, b, c, d in _PAIR.findall(line)]
        if result := _RESULT.fullmatch(line.strip()):
            weights = re.findall(rf"({FIGURE})\*\(x(\d+)", result[1])
            pairs = [*((f"w{index}", w) for w, index in weights), ("theta", result[2])]
        elif re.search(r"\d", _PAIR.sub("", line)):
            sheet.passed_over.append(number)
        cells: dict[int, str] = {}
        for label, value in pairs:
            name = name_of(label)
            key = name.removeprefix("new ") if name and "final" in label.lower() else name or label
            name = name and key
            while places.get(key) in cells:  # old and new weights under one name
                key += "'"
            if places.setdefault(key, len(places)) == len(sheet.headings):
                sheet.headings.append(Heading(label, name))
            value = value[1:-1] if re.fullmatch(r"\[[^ ,]*\]", value) else value
            cells[places[key]] = texts.setdefault(value, value)
        record += [None] * (len(places) - len(record))
        is_counter = len(pairs) == 1 and name_of(pairs[0][0]) in ("epoch", "step", "count")
        is_counter = is_counter and any(record[2:])  # it heads the next record
        if cells and (is_counter or not sheet.records or any(record[n] for n in cells)):
            record = [None] * len(places)
            sheet.records.append(SheetRecord(number, record))
        for place, value in cells.items():
            record[place] = value
    sheet.is_log = not {"tr1", "dtheta", "count"} <= places.keys()
    return sheet


def _from_json(file: File) -> Sheet:
    sheet = Sheet(file.name, is_log=True)
    try:
        trace = json.loads("\n".join(file.lines), parse_float=str, parse_int=str)
        steps, result = trace["steps"], trace["result"]
        sheet.headings = [Heading(name, name_of(name)) for name in (steps[0] if steps else ())]
        rows = [[step[each.text] for each in sheet.headings] for step in steps]
        names = [each.text for each in sheet.headings if WEIGHT.fullmatch(each.text)]
        offset = "bias" if "".join(names[-1:]).startswith("b") else "threshold"
        neurons = result.get("neurons", [result] * ("weights" in result))
        weights = (w for own in neurons for w in (*own["weights"], own.get(offset)))
        last = dict(zip(names, weights, strict=False))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return sheet
    cells = [["?" if cell is None else str(cell) for cell in row] for row in rows]
    sheet.records = [SheetRecord(line, row) for line, row in enumerate(cells, 2)]
    closing = [last.get(each.text) for each in sheet.headings]
    sheet.records.append(SheetRecord(len(rows) + 2, [cell and str(cell) for cell in closing]))
    sheet.is_log = False
    return sheet
