"""Rows that may say no: a low rating, a 0 under `is_click`, a `skip` under `event`."""

import re

from negbench.data.user_files.conditions import kinds_of, where
from negbench.data.user_files.formats.fields import Fields
from negbench.data.user_files.roles import words_of
from negbench.data.user_files.table import Column, Table
from negbench.errors import InputError

# Words of a column's name. Where several columns say yes or no, the first here is the rating.
_YES = (
    "click clk label purchas buy bought conver lik order watch view play listen read follow cart "
    "fav bookmark shar engag interact accept complet finish recommend relevan positive reward "
    "respon outcome feedback thumb upvot vote install book success target sign interest subscrib y"
)
_NO = (
    "skip dislik hate ignor dismiss hid reject declin return refund cancel remov delet negative "
    "down downvot"
)
_ENDINGS = "e|s|es|ed|d|ped|led|den|t|ted|ce|se|sion|ment|ion|ou?rited?"
_AMOUNTS = "rating click purchase like view play playcount count quantity qty score weight"
_KINDS = "event|action|behaviou?r|interaction|activity|feedback|reaction|status|outcome|verb|btag"
# Values.
_EVENTS = r"(?i)(page_?)?view|pv|click|impression|buy|purchase|(add_?to_?)?cart|(dis)?like|skip|fav"
_YES_OR_NO = r"(?i)-?[01]([.,]0+)?|true|false|yes|no|[tfyn]"
_MOST_KINDS = 50


def _rank(name: str, stems: str) -> int | None:
    """Of the first stem that a word of the name has, as is_liked has lik."""
    words = [] if "verified" in name.lower() else words_of(name)
    for rank, stem in enumerate(stems.split()):
        if any(re.fullmatch(f"(is|has|was)?{stem}({_ENDINGS})?", word) for word in words):
            return rank
    return None


def _names_kinds(name: str) -> bool:
    kinds = f"(user|order)?({_KINDS})s?(type|name|kind|code)?|type|kind"
    return bool(re.fullmatch(kinds, "".join(words_of(name))))


def may_be_outcome(fields: Fields, position: int) -> bool:
    """Whether an unused column has to be read to see that it is none."""
    name, first = fields.names[position], set(fields.values(position))
    says_so = (not fields.header and bool(first)) or _rank(name, f"{_YES} {_NO}") is not None
    yes_or_no = says_so and all(re.fullmatch(_YES_OR_NO, value) for value in first)
    words = [word for word in words_of(name) if word not in ("user", "n", "num", "total")]
    amount = bool(words) and all(word.removesuffix("s") in _AMOUNTS.split() for word in words)
    events = len(first) < 10 and (
        0 < len(first) <= 2 * sum(bool(re.fullmatch(_EVENTS, value)) for value in first)
        or any(" " not in value and _rank(value, _NO) is not None for value in first)
    )
    return bool(fields.samples[position]) and (yes_or_no or amount or events or _names_kinds(name))


def stand_in_rating(table: Table, outcomes: list[int]) -> int | None:
    """The column that `--min-rating` applies to where none is called a rating."""
    ranks = {}
    for position in outcomes:
        name = table[position].name
        rank = 0 if name.isdecimal() else _rank(name, f"rating {_YES} {_AMOUNTS}")
        says_yes = _rank(name, _NO) is None and not _names_kinds(name)
        if rank is not None and says_yes and _is_numbers(table[position]):
            ranks[position] = rank
    return min(ranks, key=ranks.__getitem__, default=None)


def _is_numbers(column: Column) -> bool:
    """Mostly, so that one #DIV/0! does not hide the zeros."""
    return bool(column.numbers[~column.missing].notna().mean() > 0.5)


def refuse_unsettled(table: Table, rating: int | None, outcomes: list[int]) -> None:
    """Asks about the first column by which some rows may not be positives."""
    rated = rating if rating is not None else stand_in_rating(table, outcomes)
    words = [position for position in outcomes if not _is_numbers(table[position])]
    for position in dict.fromkeys(p for p in (*words, rated, *outcomes) if p is not None):
        column = table[position]
        keep_all = f"To take every row, pass {where(column, '=*')}."
        if _is_numbers(column) and (position == rated or not _names_kinds(column.name)):
            above, says_no = column.numbers > 0, _rank(column.name, _NO) is not None
            doubtful = above if says_no else ~above
            fix = where(column, "<=0" if says_no else ">0")
            if position == rated and not says_no and above.any():
                fix = f"--min-rating {column.numbers[above].min():g} or {fix}"
            column.refuse(
                doubtful,
                f"in column {column.name} may mark a negative or no rating. To leave out the "
                f"{column.rows(doubtful).sum():,} such rows, pass {fix}. {keep_all}",
            )
        elif 1 < len(column.texts) <= _MOST_KINDS and not column.missing.all():
            kinds = [kind for kind in map(str, column.counts().index) if kind]
            likely = [k for k in kinds if _rank(k, f"{_NO} view pv impression") is None] or kinds
            raise InputError(
                f"{table.places.files[0].name}: not every row may be a positive. "
                f"{kinds_of(column)}. Say which are, as in "
                f"{where(column, '=' + ','.join(likely[:2]))}. {keep_all}"
            )


def drop_low_ratings(table: Table, rating: int, least: float) -> None:
    table.drop_values("no rating", rating, table[rating].missing)
    column = table[rating]
    parted = column.values.str.match(r"[1-9]\d{0,2},\d{3}$")
    column.refuse(parted, "may be thousands or a decimal. Write it without a comma")
    column.refuse(~(column.numbers.abs() < float("inf")), "is not a rating")
    table.drop_values("rating too low", rating, column.numbers < least)
