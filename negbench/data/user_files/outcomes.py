"""Rows that may say no: a low rating, a 0 under `is_click`, a `skip` under `event`."""

import re
import shlex

from negbench.data.user_files.conditions import kinds_of
from negbench.data.user_files.formats.fields import Fields
from negbench.data.user_files.roles import plain
from negbench.data.user_files.table import Column, Table
from negbench.errors import InputError

# Words of a column's name. Where several columns say yes or no, the first here is the rating.
_YES = (
    "click label purchas buy bought conver lik order watch view play listen read follow cart fav "
    "bookmark shar engag interact accept complet finish recommend relevan positive reward "
    "respon outcome feedback thumb upvot vote install book success target sign y"
)
_NO = "skip dislik hate ignor dismiss hid reject return refund cancel remov delet negative downvot"
_KINDS = "event action behaviou?r interaction activity feedback reaction status outcome verb btag"
_AMOUNTS = "clicks purchases likes views plays playcount count quantity score weight"
_EVENTS = r"(?i)(page_?)?view|pv|click|impression|buy|purchase|(add_?to_?)?cart|(dis)?like|skip|fav"
_YES_OR_NO = r"(?i)-?[01]([.,]0+)?|true|false|yes|no|[tfyn]"
_MOST_KINDS = 50


def _words(name: str) -> list[str]:
    return re.findall(r"[a-z]+", re.sub(r"(?<=[a-z])(?=[A-Z])|:\w+$", " ", name).lower())


def _rank(name: str, stems: str) -> int | None:
    ending = "(e|s|es|ed|d|ped|led|den|t|ted|ce|se|sion|ment|ion|orited?|ourited?)?"
    words = [] if "verified" in name.lower() else _words(name)
    ranks = (
        rank
        for rank, stem in enumerate(stems.split())
        if any(re.fullmatch(f"(is|has|was)?{stem}{ending}", word) for word in words)
    )
    return next(ranks, None)


def _names_kinds(name: str) -> bool:
    kinds = f"(user|order)?({_KINDS.replace(' ', '|')})s?(type|name|kind|code)?|type|kind"
    return bool(re.fullmatch(kinds, "".join(_words(name))))


def _lists_events(fields: Fields, position: int) -> bool:
    first = set(fields.samples[position])
    return (
        len(first) < 10 and 2 * sum(bool(re.fullmatch(_EVENTS, v)) for v in first) >= len(first) > 0
    )


def possible_outcomes(fields: Fields, free: list[int]) -> list[int]:
    """The unused columns that have to be read to see whether they are outcomes."""
    found = []
    for position in free:
        name = fields.names[position]
        yes_or_no = fields.holds(position, _YES_OR_NO, or_nothing=True)
        says_so = _rank(name, f"{_YES} {_NO}") is not None if fields.header else position == 2
        named = _names_kinds(name) or plain(name) in _AMOUNTS.split()
        if fields.samples[position] and (
            (yes_or_no and says_so) or named or _lists_events(fields, position)
        ):
            found.append(position)
    return found


def stand_in_rating(table: Table, outcomes: list[int]) -> int | None:
    """The column that `--min-rating` applies to where none is called a rating."""
    ranks = {
        position: _rank(name, f"{_YES} {_AMOUNTS}") if not name.isdecimal() else 0
        for position, name in ((position, table[position].name) for position in outcomes)
        if _is_numbers(table[position]) and _rank(name, _NO) is None and not _names_kinds(name)
    }
    ranked = {position: rank for position, rank in ranks.items() if rank is not None}
    return min(ranked, key=ranked.__getitem__, default=None)


def _is_numbers(column: Column) -> bool:
    """Mostly, so that one #DIV/0! does not hide the zeros."""
    return bool(column.numbers[~column.missing].notna().mean() > 0.5)


def refuse_unsettled(table: Table, rating: int | None, outcomes: list[int]) -> None:
    """Asks about the first column by which some rows may not be positives."""
    rated = rating if rating is not None else stand_in_rating(table, outcomes)
    words = [position for position in outcomes if not _is_numbers(table[position])]
    for position in dict.fromkeys(p for p in (*words, rated, *outcomes) if p is not None):
        column = table[position]
        keep_all = f"To take every row, pass {_where(column, '=*')}"
        if _rank(column.name, _NO) is not None and _is_numbers(column):
            problem = f"in column {column.name} may mark a negative. {_where(column, '<=0')}"
            column.refuse(column.numbers > 0, f"{problem} leaves such rows out. {keep_all}")
        elif _is_numbers(column) and (position == rated or not _names_kinds(column.name)):
            doubtful = ~(column.numbers > 0)
            least = column.numbers[column.numbers > 0].min()
            options = [f"--min-rating {least:g}"] * bool(position == rated and least > 0)
            column.refuse(
                doubtful,
                f"in column {column.name} may mark a negative or no rating; "
                f"{column.rows(doubtful).sum():,} rows have no number above 0. To leave them out, "
                f"pass {' or '.join([*options, _where(column, '>0')])}. {keep_all}",
            )
        elif 1 < len(column.texts) <= _MOST_KINDS and not column.missing.all():
            kinds = [kind for kind in map(str, column.counts().index) if kind]
            likely = [k for k in kinds if _rank(k, f"{_NO} view pv impression") is None] or kinds
            raise InputError(
                f"{table.places.files[0].name}: not every row may be a positive. "
                f"{kinds_of(column)}. Say which are, as in "
                f"{_where(column, '=' + ','.join(likely[:2]))}. {keep_all}."
            )


def _where(column: Column, rest: str) -> str:
    return f"--where {shlex.quote(column.name + rest)}"


def drop_low_ratings(table: Table, rating: int, least: float) -> None:
    table.drop_values("no rating", rating, table[rating].missing)
    column = table[rating]
    parted = column.values.str.match(r"[1-9]\d{0,2},\d{3}$")
    column.refuse(parted, "may be thousands or a decimal. Write it without a comma")
    column.refuse(~(column.numbers.abs() < float("inf")), "is not a rating")
    table.drop_values("rating too low", rating, column.numbers < least)
