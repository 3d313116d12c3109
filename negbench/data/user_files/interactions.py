"""What a user's rows mean: which are pairs, between whom, and when."""

import os
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Literal

import numpy as np

from negbench.data.dataset import Account, Array, Dataset, cleaned, number
from negbench.data.user_files.conditions import Condition
from negbench.data.user_files.formats.delimited import open_adjacency
from negbench.data.user_files.formats.fields import Fields
from negbench.data.user_files.formats.file import File
from negbench.data.user_files.formats.opening import open_table
from negbench.data.user_files.ids import NO_ID, clean_ids
from negbench.data.user_files.outcomes import (
    drop_low_ratings,
    possible_outcomes,
    refuse_unsettled,
    stand_in_rating,
)
from negbench.data.user_files.roles import (
    ROW_ORDER,
    Roles,
    find_roles,
    names_both_ends,
    parse_columns,
    position_of,
)
from negbench.data.user_files.table import Column, Table, read_columns
from negbench.data.user_files.time_columns import refuse_doubtful_time
from negbench.data.user_files.times import DateOrder, read_times
from negbench.errors import InputError


@dataclass(frozen=True)
class Reading:
    columns: str | None = None
    where: Sequence[str] = ()
    min_rating: float | None = None
    # Times are parsed only for a split that uses them. "if any": they choose the split.
    times: Literal["no", "if any", "yes"] = "no"
    format: str = "table"
    date_order: DateOrder | None = None
    task: str | None = None
    negatives: bool = False  # the rows are meant to say no


@dataclass(frozen=True)
class Interactions:
    users: Column  # in a graph, these are the two ends of an edge
    items: Column
    parts: Array | None
    times: Array | None
    dropped: Counter[str]
    account: Account


def read_interactions(parts: Mapping[int | None, Sequence[File]], reading: Reading) -> Interactions:
    """The files of one table under None, or those of each part under its index in PARTS."""
    tables, accounts = zip(
        *(_positives(files, reading, not index) for index, files in enumerate(parts.values())),
        strict=True,
    )
    account = accounts[0]
    account.rows = sum(each.rows for each in accounts)
    account.files = sum(each.files for each in accounts)
    if None not in parts:
        names = [files[0].name for files in parts.values()]
        top = os.path.commonpath([Path(name).parent for name in names])
        account.notes.append(f"files: {', '.join(os.path.relpath(n, top or '.') for n in names)}")
    roles = [role for role in tables[0].columns if all(role in t.columns for t in tables)]
    columns = {role: Column.joined([t.columns.pop(role) for t in tables]) for role in roles}
    table = Table(columns, columns["user"].places, sum((t.dropped for t in tables), Counter()))
    # The files of a part end where the next part's begin.
    ends = np.cumsum([len(each.places.files) for each in tables])
    del tables, columns

    settled = [Condition.parse(text).column for text in reading.where]
    for kind in [["user", "item"]] if reading.task in ("link", "node") else [["user"], ["item"]]:
        clean_ids(table, kind, settled)
    times = _times(table, reading, account)
    if not len(table):
        causes = ", ".join(f"{count:,} ({reason})" for reason, count in table.dropped.items())
        raise InputError(f"No rows are left to learn from. Dropped: {causes}.")
    indices = None
    if None not in parts:
        indices = np.array(list(parts))[np.searchsorted(ends, table.places.file, "right")]
    return Interactions(table["user"], table["item"], indices, times, table.dropped, account)


def users_and_items(read: Interactions) -> Dataset:
    (users, user_ids), (items, item_ids) = number(read.users.values), number(read.items.values)
    pairs = np.empty((len(read.users.codes), 2), np.int32)
    pairs[:, 0] = users.astype(np.int32)[read.users.codes]
    pairs[:, 1] = (items + len(user_ids)).astype(np.int32)[read.items.codes]
    dataset = Dataset(pairs, user_ids + item_ids, len(user_ids), read.parts, read.times)
    dataset.dropped, dataset.account = read.dropped, read.account
    del read, pairs
    return cleaned(dataset)


def _positives(files: Sequence[File], reading: Reading, is_first: bool) -> tuple[Table, Account]:
    """The rows that are positives, with their columns by role."""
    opened = _open(files, reading)
    fields = opened[0]
    graph = reading.task in ("link", "node")
    roles = find_roles(fields, parse_columns(reading.columns), graph)
    at = {role: position for role, position in roles.positions.items() if position != ROW_ORDER}
    free = [position for position in range(len(fields.names)) if position not in at.values()]
    outcomes = possible_outcomes(fields, free)
    conditions = [(c, _tested(fields, at, c)) for c in map(Condition.parse, reading.where)]
    tested = [position for _, position in conditions]
    if reading.times == "no":
        at = {role: position for role, position in at.items() if role not in ("time", "clock")}

    first = [0] if fields.separator else []  # where a row of totals says so
    wanted = list(dict.fromkeys([*at.values(), *outcomes, *tested, *first]))
    table = read_columns(opened, wanted, {at.get("time", -1)} - {*tested})
    rows = len(table) + table.dropped.total()
    _drop_what_is_no_row(table, fields, at, reading)
    if is_first and not graph and reading.format == "table":
        _refuse_row_numbers(table, fields, roles)

    if "rating" not in at and reading.min_rating is not None:
        if (rating := stand_in_rating(table, outcomes)) is None:
            raise InputError(
                f"--min-rating needs --columns rating=NAME; in {fields.name}, {fields.shown()}."
            )
        at["rating"] = rating
    matching = [c.matches(table[p], reading.date_order, is_first) for c, p in conditions]
    if matching:
        table.drop(f"not {' and '.join(reading.where)}", ~np.logical_and.reduce(matching))
    if reading.min_rating is not None:
        drop_low_ratings(table, at["rating"], reading.min_rating)
    elif not reading.negatives and not {at.get("rating"), *outcomes} & set(tested):
        refuse_unsettled(table, at.get("rating"), outcomes)
    if reading.times != "no" and "time" not in parse_columns(reading.columns):
        refuse_doubtful_time(fields, at, free)

    account = _account(
        opened, Roles(roles.positions | at, roles.assumed and not graph), tested, rows
    )
    table.columns = {role: table[position] for role, position in at.items() if role != "rating"}
    return table, account


def _open(files: Sequence[File], reading: Reading) -> list[Fields]:
    if reading.format == "adjacency":
        if reading.min_rating is not None or set(parse_columns(reading.columns)) - {"time"}:
            raise InputError("Adjacency lines have no columns and no ratings.")
        return [open_adjacency(file) for file in files if file.start] or [open_adjacency(files[0])]
    is_header = partial(names_both_ends, parse_columns(reading.columns))
    # Spark writes empty parts.
    opened = [fields for file in files if any((fields := open_table(file, is_header)).samples)]
    if not opened:
        raise InputError(f"{files[0].name} holds no rows.")
    if opened[0].declares == "bipartite" and reading.task in ("link", "node"):
        raise InputError(
            f"{files[0].name} is bipartite: each side is numbered by itself. Pass --task recommend."
        )
    if opened[0].declares == "graph" and reading.task is None:
        raise InputError(
            f"{files[0].name} says that it is a graph of one kind of node. Pass --task link, or "
            "--task recommend to take its first column as users and its second as items."
        )
    return opened


def _tested(fields: Fields, roles: dict[str, int], condition: Condition) -> int:
    position = position_of(fields, condition.column)
    position = roles.get(condition.column.lower()) if position is None else position
    if position is None:
        raise InputError(
            f"--where {condition}: {fields.name} has no such column; {fields.shown()}."
        )
    return position


def _drop_what_is_no_row(
    table: Table, fields: Fields, at: dict[str, int], reading: Reading
) -> None:
    ends = at["user"], at["item"]
    if reading.format == "adjacency":
        users = table[0]
        if (words := ~users.values.str.contains(r"\d")).any() and words.mean() < 0.5:
            # No header tells where these lines begin and end, so a title would become a user.
            outer = words.cummin() | words[::-1].cummin()[::-1]
            users.refuse(outer, "looks unlike the other users. Start a title with '# '")
    elif fields.separator:
        named = [table[end].values == fields.names[end] for end in ends]
        if fields.header and all(map(np.any, named)):
            table.drop(
                "repeated header", table[ends[0]].rows(named[0]) & table[ends[1]].rows(named[1])
            )
        table.drop_totals(0)
    for end in ends:
        table.drop_values(NO_ID, end, table[end].values == "")
        if not len(table):
            raise InputError(
                f"{fields.name} holds no rows with anything in column {fields.names[end]}."
            )


def _refuse_row_numbers(table: Table, fields: Fields, roles: Roles) -> None:
    """Order numbers or times in an id's place. Nothing could be learnt from ids that come once."""
    for role in ("user", "item"):
        ids = table[roles.positions[role]]
        if len(table) > (50 if roles.assumed else 100) and len(ids.texts) > 0.95 * len(table):
            raise InputError(
                f"{fields.name}: column {ids.name} has {len(ids.texts):,} values in {len(table):,} "
                f"rows, so it is hardly the {role}; {fields.shown()}. Name another with "
                "--columns user=NAME,item=NAME, or for a graph add --task link."
            )


def _times(table: Table, reading: Reading, account: Account) -> Array | None:
    if (
        reading.times != "no"
        and account.columns.get("time") == "row"
        and "time" not in table.columns
    ):
        return np.arange(len(table))
    if "time" not in table.columns or (reading.times == "if any" and table["time"].missing.all()):
        return None
    for role in {"time", "clock"} & set(table.columns):
        table.drop_values("no time", role, table[role].missing)
    if not len(table):
        return None
    try:
        clock = table.columns.pop("clock", None)
        return read_times(table.columns.pop("time"), reading.date_order, clock)
    except InputError as error:
        raise InputError(f"{error} To do without times, pass --split random.") from None


def _account(opened: list[Fields], roles: Roles, tested: list[int], rows: int) -> Account:
    fields = opened[0]
    account = Account(rows, files=len(opened))
    for role in ("user", "item", "rating", "time", "clock"):
        if (position := roles.positions.get(role)) == ROW_ORDER:
            account.columns[role] = "row"
        elif position is not None:
            account.columns[role] = fields.names[position]
            account.samples[role] = next(filter(None, fields.samples[position]), "")
    used = {*roles.positions.values(), *tested}
    account.ignored = [name for position, name in enumerate(fields.names) if position not in used]
    if roles.assumed and fields.unit != "entry":
        account.notes.append(
            "no header, so the order is assumed; --columns user=2,item=1 gives another"
        )
    if fields.title_lines:
        account.notes.append(f"lines skipped as a title: {fields.title_lines}")
    return account
