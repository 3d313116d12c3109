"""`--where`: a column, a comparison and values. It is never evaluated as code."""

import operator
import re
import shlex
from dataclasses import dataclass

import pandas as pd

from negbench.data.dataset import Array
from negbench.data.splits.moments import moment
from negbench.data.user_files.table import Column
from negbench.data.user_files.times import DateOrder, read_times
from negbench.errors import InputError

_ORDERINGS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_TRUTHS = {"true": 1.0, "yes": 1.0, "false": 0.0, "no": 0.0}


@dataclass(frozen=True)
class Condition:
    column: str
    comparison: str
    values: str

    @classmethod
    def parse(cls, text: str) -> "Condition":
        parsed = re.fullmatch(r"([^=<>]+?)(!=|<=|>=|==?|<|>)([^=<>].*|)", text.strip())
        if not parsed:
            raise InputError(
                f"--where {text!r} is not a column, one of = != < <= > >=, and values. Write it in "
                "quotes, such as 'event=purchase,cart', 'is_click>0' or 'event=*'."
            )
        return cls(parsed[1].strip(), parsed[2].replace("==", "="), parsed[3].strip())

    def __str__(self) -> str:
        return f"{self.column}{self.comparison}{self.values}"

    def matches(self, column: Column, order: DateOrder | None, must_occur: bool) -> Array:
        """For each row. A value that no row has is most likely misspelt."""
        if self.comparison in _ORDERINGS:
            return self._compared(column, order)
        equal = pd.Series(self.values == "*", column.values.index)
        whole = self.values == "*" or (column.values == self.values).any()
        for value in [self.values] if whole else map(str.strip, self.values.split(",")):
            found = _equal(column, value)
            if must_occur and value != "*" and not found.any():
                raise InputError(f"--where {self}: no row has {value!r}. {kinds_of(column)}.")
            equal |= found
        return column.rows(equal if self.comparison == "=" else ~equal)

    def _compared(self, column: Column, order: DateOrder | None) -> Array:
        compare, given = _ORDERINGS[self.comparison], column.rows(~column.missing)
        if (bound := _number(self.values)) is not None:
            column.refuse(column.numbers.isna() & ~column.missing, f"is no number, for {self}")
            return column.rows(compare(column.numbers, bound))
        if not re.match(r"\d{4}-", self.values):
            raise InputError(f"--where {self}: compare with a number, or a date like 2024-02-01.")
        if given.any():
            times = read_times(column.taken(given, column.places[given]), order)
            given[given.copy()] = compare(times, moment(self.values, times))
        return given


def _equal(column: Column, value: str) -> "pd.Series[bool]":
    """Words in any letter case, and numbers in any spelling unless one is exactly as written."""
    number = _number(value)
    if number is not None and abs(number) < 2**53 and not (column.values == value).any():
        return column.numbers == number
    words = pd.concat([column.values, pd.Series([value])]).str.normalize("NFKC")
    words = words.str.casefold().str.rstrip(".")
    return words.iloc[:-1] == words.iloc[-1]


def _number(text: str) -> float | None:
    if re.fullmatch(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?", text):
        return float(text)
    return _TRUTHS.get(text.lower())


def where(column: Column, rest: str) -> str:
    """The option, as a message offers it."""
    return f"--where {shlex.quote(column.name + rest)}"


def kinds_of(column: Column) -> str:
    counts = column.counts()
    kinds = [f"{str(value)[:40] or 'nothing'} ({count:,})" for value, count in counts[:12].items()]
    return f"Column {column.name} holds {', '.join(kinds)}{', ...' * (len(counts) > 12)}"
