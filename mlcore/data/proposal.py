"""Which column of a table is the label, if that is clear, and which would make poor features."""

from dataclasses import dataclass

from mlcore import words
from mlcore.data.label_names import Hint, hint_of
from mlcore.data.profiles import Profile
from mlcore.data.table_samples import means_missing
from mlcore.data.tables.table import Table
from mlcore.errors import quoted
from mlcore.limits import MAX_CELLS, MAX_CLASSES, MAX_COLUMNS
from mlcore.progress import tracked

_YES_OR_NO = ({"0", "1"}, {"no", "yes"}, {"n", "y"}, {"false", "true"})
_FEW_CODES = 10  # Whole numbers with more values are a count, unless they come first or last.


@dataclass(frozen=True)
class Proposal:
    label: str | None  # None if the user must be asked.
    candidates: tuple[str, ...]  # The columns that could be the label, the most likely first.
    left_out: dict[str, str]  # Why each poor feature is one, in a few words.

    @property
    def question(self) -> str:
        if not self.candidates:
            return (
                f"No column looks like a label, which needs 2 to {MAX_CLASSES} different values "
                "that repeat. Choose one anyway, or add one to the table."
            )
        names = words.listed(list(map(quoted, self.candidates)), 8)
        return f"Which column is the label, to be predicted? Candidates: {names}."


def propose(table: Table) -> Proposal:
    """A first choice of columns, for the user to confirm or change."""
    columns = [Profile(table, name) for name in table.names]
    left_out = {each.name: each.objection for each in tracked(columns) if each.objection}
    left_out |= dict.fromkeys(table.source.no_features, "set aside by the file")
    kept = [each for each in columns if each.name not in table.source.no_features]
    search = _LabelSearch(table, kept or columns)
    label = search.label()
    others = [each for each in columns if each is not label]
    if all(each.name in left_out for each in others):  # The only feature may be 1, 2, 3, ….
        for each in others:
            if left_out[each.name] == "row number" and not each.is_named_as_counter:
                del left_out[each.name]
    room = min(MAX_COLUMNS, MAX_CELLS // max(len(table), 1))
    for each in (each for each in others if each.name not in left_out):
        if each.width > room:
            left_out[each.name] = "over the size limit"
        else:
            room -= each.width
    candidates = sorted([*search.candidates, *search.too_many], key=search.merit, reverse=True)
    return Proposal(label.name if label else None, tuple(c.name for c in candidates), left_out)


class _LabelSearch:
    """Goes by the format, then by names, then by place. Where those disagree, it finds none."""

    def __init__(self, table: Table, columns: list[Profile]) -> None:
        self.table, self.columns = table, columns
        self.hints = {each: hint_of(each.name, table.names) for each in columns}
        # A label comes last, or first after any ids.
        filled = [each for each in columns if each.objection != "empty"] or columns
        self.first = next((each for each in filled if not each.objection), filled[0])
        self.last = filled[-1]
        self.candidates = [each for each in columns if self._could_be_label(each)]
        edges = dict.fromkeys((self.first, self.last))
        self.too_many = list(filter(self._has_many_classes, edges))

    def label(self) -> Profile | None:
        for each in self.columns:
            if each.name == self.table.source.label:
                return each if len(each.counts) > 1 else None
        named = [each for each in self.columns if self._is_named(each)]
        return self._by_name(named) if named else self._by_place()

    def merit(self, column: Profile) -> tuple[int, ...]:
        edges = column is self.last, column is self.first
        return self.hints[column], _is_categorical(column), *edges, -len(column.classes)

    def _could_be_label(self, column: Profile) -> bool:
        sizes, hint = sorted(column.classes.values()), self.hints[column]
        if len(sizes) < 2:
            return False
        if hint >= Hint.CLASS:
            return True
        if sum(sizes) > 5 and sizes[-2] == 1 and sizes[-1] > sum(sizes) * 0.8:
            return False  # It is a constant, but for a stray cell.
        if column.objection and not (column is self.last and column.objection == "mostly missing"):
            return False
        if not column.is_numeric:
            return sizes[-1] > 1 or column is self.last
        values = column.values
        if len(values) < 2 or not column.is_whole or len(values) > (sum(sizes) + 1) / 2:
            return False
        at_edge = column in (self.first, self.last)
        if len(values) == 2 or (at_edge and (len(values) <= 4 or hint == Hint.LIKELY)):
            return True
        are_codes = values[-1] - values[0] < 2 * len(values)
        return bool(are_codes and (at_edge or len(values) <= _FEW_CODES))

    def _is_named(self, column: Profile) -> bool:
        """A y with many values is a measurement."""
        is_measure = column.name.lower() == "y" and not column.classes
        return self.hints[column] >= Hint.CLASS and not is_measure

    def _by_name(self, named: list[Profile]) -> Profile | None:
        """One with too many values is still the label, so that the user is told the limit."""
        usable = [each for each in named if each in self.candidates]
        strongest = max(self.hints[each] for each in named)
        best = [each for each in named if self.hints[each] == strongest]
        best = [each for each in best if each in usable] or best
        if len(best) > 1:
            return None
        (label,) = best
        if label not in usable:
            return label if len(label.counts) > MAX_CLASSES and not usable else None
        return None if self._yields_to_the_last(label) else label

    def _yields_to_the_last(self, named: Profile) -> bool:
        """A class or a species may be a feature of something else that comes last."""
        last = self.last
        if named is last or last not in self.candidates or self.hints[last] == Hint.BACKGROUND:
            return False
        inside = named is not self.first and _is_categorical(last)
        if self.hints[named] > Hint.CLASS:
            return self.hints[named] == Hint.OUTCOME and self.hints[last] == Hint.CLASS and inside
        is_answer = _is_yes_or_no(last) if _is_pair(named) else _is_pair(last)
        is_answer &= not self._ends_a_series()
        return inside or is_answer or self.hints[last] == Hint.LIKELY

    def _by_place(self) -> Profile | None:
        first, last = self.first, self.last
        if self._has_many_classes(last) or (self._has_many_classes(first) and not _is_pair(last)):
            return None
        if len(self.candidates) == 1:
            (only,) = self.candidates
            return None if self._may_be_a_feature(only) else only
        rivals = [each for each in self.candidates if self.hints[each] >= Hint.NONE]
        likely = [each for each in rivals if self.hints[each] == Hint.LIKELY]
        if last in likely:
            return None if first in likely and _is_pair(first) and not _is_pair(last) else last
        if first in likely and _is_pair(first):
            is_contested = len(likely) > 1 or (last in rivals and _is_categorical(last))
            return None if is_contested else first
        if last in rivals and not self._ends_a_series():
            # Beside a count, even a column such as sex may be the label.
            others = [each for each in self.candidates if each is not last]
            others = [each for each in others if each in rivals or _outdoes(each, last)]
            return None if any(map(self._rivals_the_last, others)) else last
        categorical = [each for each in rivals if _is_categorical(each)]
        return first if categorical == [first] and not likely else None

    def _may_be_a_feature(self, only: Profile) -> bool:
        """Such as a count, or a lone 0/1 column among many measurements."""
        inside, hint = only not in (self.first, self.last), self.hints[only]
        if not _is_categorical(only):
            return inside or hint == Hint.BACKGROUND
        return inside and only.is_numeric and hint != Hint.LIKELY and len(self.columns) > 5

    def _rivals_the_last(self, rival: Profile) -> bool:
        last, is_likely = self.last, self.hints[rival] == Hint.LIKELY
        if _is_pair(last):
            if rival is not self.first:
                return is_likely and _is_pair(rival) and not _is_yes_or_no(last)
            stands_out = list(filter(_is_yes_or_no, self.candidates)) == [last]
            stands_out |= rival.is_numeric and not self.table.source.header
            return _is_pair(rival) and (last.is_numeric or not stands_out)
        if last.is_numeric:
            return True
        marked = rival is self.first or is_likely
        return _is_yes_or_no(rival) or (marked and _is_categorical(rival))

    def _ends_a_series(self) -> bool:
        """As the last of several questions with the same answers does."""
        last, before = self.last, self.columns[: self.columns.index(self.last)]
        alike = [each.classes.keys() == last.classes.keys() for each in before]
        return all(alike[-2:]) if last.is_numeric or _is_yes_or_no(last) else any(alike)

    def _has_many_classes(self, column: Profile) -> bool:
        """Texts that recur, such as the 26 letters, may be a label that is over the limit."""
        many = MAX_CLASSES < len(column.counts) < len(self.table) / 5
        return many and not column.is_numeric and column.objection != "date"


def _answers(column: Profile) -> set[str]:
    return {text.lower() for text in column.classes if not means_missing(text)}


def _is_pair(column: Profile) -> bool:
    return len(_answers(column)) == 2


def _is_yes_or_no(column: Profile) -> bool:
    return _answers(column) in _YES_OR_NO


def _outdoes(column: Profile, count: Profile) -> bool:
    return _is_categorical(column) and count.is_numeric and len(count.classes) > _FEW_CODES


def _is_categorical(column: Profile) -> bool:
    """Whole numbers with more than two values may as well be a count."""
    return not column.is_numeric or _is_pair(column)
