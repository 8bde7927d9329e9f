"""Which of a table's columns is the target, and which are inputs. Where in doubt, it asks."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping

from engine.base.errors import Ambiguity, InputError, suggestion
from engine.base.numbers import plain
from engine.base.words import listed, printable, quoted
from engine.data.dataset import numbered_inputs
from engine.reading import looks
from engine.reading.labels import REST, YES_OR_NO, class_key, classes_in, is_yes_or_no, split_list
from engine.reading.layout import fold, is_missing
from engine.reading.looks import FEW_ROWS, Content, count_values, shows_sides
from engine.reading.table import TextColumn, TextTable

MAX_WORDS = 200  # in a column that becomes 0/1 inputs
NUMERIC = (Content.NUMBERS, Content.TRUTHS)


class Roles:
    """`choices` are the file options, by flag name."""

    def __init__(self, table: TextTable, choices: Mapping[str, str]) -> None:
        self._table, self._choices = table, choices
        self.contents = {column: looks.content_of(table, column) for column in table.filled}
        self._given_inputs = _given_inputs(table, choices.get("inputs", ""))
        self.given_targets = _given_targets(table, choices.get("target", "").strip())
        taken = set(self._given_inputs)
        self._free = [column for column in table.columns if column not in taken]

    def _holding(self, *wanted: Content) -> list[TextColumn]:
        """Of the columns that --inputs has not taken."""
        return [column for column in self._free if self.contents.get(column) in wanted]

    # The target

    def target(self) -> TextColumn:
        if named := self._named_target():
            return named
        self._refuse_no_numbers()
        if len(candidates := self._candidates()) == 1:
            return candidates[0]
        repeating = [*filter(looks.repeats_values, self._holding(Content.NUMBERS))]
        raise self._question(candidates or repeating[::-1])

    def optional_target(self, weights: int | None) -> TextColumn | None:
        """Rows need have no class. Where there is a weight for every number, they have none."""
        if named := self._named_target():
            return named if classes_in(named) else None
        candidates = self._candidates()
        numbers = {column for column, content in self.contents.items() if content in NUMERIC}
        takes_all = weights == len(numbers) and set(candidates) <= numbers
        if takes_all and len(self.inputs(None)) == weights:
            return None
        is_short = weights is not None and len(self.inputs(None)) > weights
        return self.target() if candidates or is_short else None

    def _named_target(self) -> TextColumn | None:
        """The one that the user or a heading plainly names."""
        if self.given_targets:
            return self.given_targets[0]
        if "labels" in self._choices:
            return self._table.columns[-1]
        named = [*filter(looks.is_named_target, self._free)] or [
            c for c in self._holding(*Content) if looks.is_named_like_target(self._table, c)
        ]
        if len(named) > 1:
            raise self._question(named)
        return named[0] if named else None

    def _candidates(self) -> list[TextColumn]:
        """The columns that could sensibly be the target, the likeliest first."""
        table, free = self._table, self._holding(*NUMERIC, Content.WORDS)
        if table.is_sparse:
            return table.columns[-1:]
        if wanted := {*map(class_key, split_list(self._choices.get("classes", "")))} - {REST}:
            repeating = [*filter(looks.repeats_values, free)] or free[-1:]
            if holders := [column for column in repeating if wanted <= set(classes_in(column))]:
                return holders[-1:] if holders[-1] == free[-1] else holders
        words, truths = self._holding(Content.WORDS), self._holding(Content.TRUTHS)
        words = [column for column in words if count_values(column) > 1] or words[-1:]
        found = words or (truths if len(truths) == 1 else [])
        if free and free[-1] not in found and self._ends_in_classes(free, bool(found)):
            return list(dict.fromkeys([free[-1], *found, *self._opening_rival(free)]))
        if found or len(table.lines) > FEW_ROWS:
            return found or looks.numbered_classes(free)
        return self._holding(Content.REMARKS)  # a class for each row

    def _ends_in_classes(self, free: list[TextColumn], has_rival: bool) -> bool:
        values, has_few_rows = count_values(free[-1]), len(self._table.lines) <= FEW_ROWS
        if has_rival:
            leaves_inputs = bool(self._holding(*NUMERIC)[1:] or self._given_inputs)
            return values == 2 and leaves_inputs and (shows_sides(free[-1]) or not has_few_rows)
        if values == 1:  # one class, unless it is the constant input after the real classes
            return has_few_rows or not any(map(shows_sides, free[:-1]))
        return values == 2

    def _opening_rival(self, free: list[TextColumn]) -> list[TextColumn]:
        """Classes may stand first, before a measurement. In a truth table they never do."""
        first = free[0]
        is_telling = self._table.has_header or len(first.lines) >= 2 * FEW_ROWS
        if not is_telling or looks.is_named_input(first) or not shows_sides(first):
            return []
        return [first] if not all(map(shows_sides, free[:-1])) and count_values(first) == 2 else []

    def _question(self, likely: list[TextColumn]) -> InputError:
        words = [quoted(c.heading) if c.heading else str(c.index + 1) for c in likely]
        if likely:
            known = listed(words, 4, "or")
            question = f"which column holds the classes? Name it with --target, such as {known}."
        else:
            question = (
                "no column seems to hold classes. Add one, or give a file of them with --labels; "
                "if one does, name it with --target and leave it out of --inputs."
            )
        return Ambiguity(f"{self._table.name}: {question}", "target")

    def _refuse_no_numbers(self) -> None:
        table = self._table
        if not (self._holding(*NUMERIC, Content.ID) or self._given_inputs):
            raise InputError(
                f"{table.name}: no column holds numbers (see line {table.lines[0]}). Give a row to "
                "a line, with commas, semicolons, tabs or spaces between its inputs and its class; "
                "columns of words become inputs when --inputs names them.",
                "inputs",
            )

    # The inputs

    def inputs(self, target: TextColumn | None) -> list[TextColumn]:
        table, targets = self._table, {target, *self.given_targets}
        if both := [column for column in self._given_inputs if column in targets]:
            raise InputError(f"--inputs: {both[0].title} is the target; leave it out.")
        if self._given_inputs:
            return self._given_inputs
        self._refuse_no_numbers()
        inputs = [column for column in self._holding(*NUMERIC) if column not in targets]
        inputs = [column for column in inputs if not looks.is_named_target(column)]
        # Beside a target with another kind of name, d1 and d2 may well be inputs.
        if target and (looks.is_named_target(target) or looks.is_named_like_target(table, target)):
            inputs = [column for column in inputs if not looks.is_named_like_target(table, column)]
        if not inputs:
            problem = f"{table.name} has no numbers left for inputs; name a column with --inputs."
            raise InputError(problem, "inputs")
        if not table.is_sparse:
            self._ask_about(looks.possible_ids(table, inputs), "an id", inputs)
            if target and not looks.is_named_target(target):
                self._ask_about_one_hot(target, inputs)
        # So that our x1 is the file's x1, wherever that stands.
        by_name, names = {column.name: column for column in inputs}, numbered_inputs(len(inputs))
        return [by_name[name] for name in names] if set(by_name) == set(names) else inputs

    def constant_input(self, inputs: list[TextColumn]) -> TextColumn | None:
        """The column that stands for the offset, unless the user named the inputs."""
        if self._given_inputs or self._table.is_sparse or not inputs[1:]:
            return None
        numbers = (column for column in inputs if self.contents[column] == Content.NUMBERS)
        others = len(inputs) - 1
        return next((c for c in numbers if looks.is_constant_input(self._table, c, others)), None)

    def words_in(self, column: TextColumn) -> tuple[str, ...]:
        """All that an input holds, if it holds words."""
        content = self.contents.get(column)
        if content == Content.TRUTHS and is_yes_or_no(column):
            return YES_OR_NO
        if content not in (Content.WORDS, Content.REMARKS):
            return ()
        words = {fold(cell) for cell in column.distinct if not is_missing(cell)}
        if len(words) > MAX_WORDS:
            raise InputError(
                f"--inputs: {column.title} holds {len(words):,} different words, over the limit of "
                f"{MAX_WORDS}; leave it out."
            )
        return tuple(sorted(words))

    def _ask_about_one_hot(self, target: TextColumn, inputs: list[TextColumn]) -> None:
        group = looks.one_hot_group(self._table, target)
        doubtful = [column for column in inputs if column in group]
        if group[2:] or not any(map(looks.is_named_input, doubtful)):
            numbers = ",".join(str(column.index + 1) for column in group)
            more = f" For an output each, use --target {numbers}."
            self._ask_about(doubtful, f"classes, as column {target.index + 1} does", inputs, more)

    def _ask_about(
        self, doubtful: list[TextColumn], likeness: str, inputs: list[TextColumn], more: str = ""
    ) -> None:
        if doubtful and (others := [column for column in inputs if column not in doubtful]):
            numbers = listed([column.index + 1 for column in doubtful], 6)
            subject = f"columns {numbers} look" if doubtful[1:] else f"column {numbers} looks"
            raise Ambiguity(
                f"{self._table.name}: {subject} like {likeness}. Leave that out with --inputs "
                f"{as_ranges(others)}, or keep it with --inputs {as_ranges(inputs)}.{more}",
                "inputs",
            )


# Columns as the user names them


def _given_targets(table: TextTable, text: str) -> list[TextColumn]:
    """A heading may hold a comma itself."""
    words = [text] if text and fold(text) in table.names else split_list(text)
    return list(dict.fromkeys(_find(table, word, "target") for word in words))


def _given_inputs(table: TextTable, text: str) -> list[TextColumn]:
    found: list[TextColumn] = []
    for word in split_list(text):
        ends = re.fullmatch(r"(\d+) ?- ?(\d+)", plain(word))
        if ends and fold(word) not in table.names:
            first, last = sorted(_find(table, end, "inputs").index for end in ends.groups())
            found += table.columns[first : last + 1]
        else:
            found.append(_find(table, word, "inputs"))
    if twice := [column for column, times in Counter(found).items() if times > 1]:
        raise InputError(f"--inputs: {twice[0].title} is there twice; name it once.")
    return found


def _find(table: TextTable, word: str, option: str) -> TextColumn:
    """The column with this name or number."""
    columns, wanted = table.columns, fold(word)
    named = [column for column in columns if column.heading and column.name == wanted]
    if len(named) == 1:
        return named[0]
    if re.fullmatch(r"\d{1,9}", word) and 1 <= int(word) <= len(columns):
        return columns[int(word) - 1]
    problem = "several columns named" if named else "no column"
    names = [] if named else [printable(column.heading) for column in columns if column.heading]
    by_name = f"a name ({listed(names, conjunction='or')}) or " if names else ""
    remedy = suggestion(word, names) or f" Give {by_name}a number from 1 to {len(columns)}."
    raise InputError(f"--{option}: {table.name} has {problem} {quoted(word)}.{remedy}")


def as_ranges(columns: Iterable[TextColumn]) -> str:
    """As --inputs takes them: `2-10,12`."""
    runs: list[list[int]] = []
    for column in columns:
        if runs and column.index == runs[-1][-1]:
            runs[-1][1:] = [column.index + 1]
        else:
            runs.append([column.index + 1])
    return ",".join("-".join(map(str, run)) for run in runs)
