"""What a user's rows mean: which are pairs, between whom, and when."""

import os
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Literal

import numpy as np

from negbench.data.dataset import Account, Array, Dataset, as_events, cleaned, number
from negbench.data.user_files import outcomes
from negbench.data.user_files.conditions import Condition
from negbench.data.user_files.formats.delimited import open_adjacency
from negbench.data.user_files.formats.fields import Fields
from negbench.data.user_files.formats.file import File
from negbench.data.user_files.formats.opening import open_table
from negbench.data.user_files.ids import NO_ID, clean_ids
from negbench.data.user_files.roles import (
    ENDS,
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

    @property
    def graph(self) -> bool:
        return self.task in ("link", "node")

    @property
    def wanted(self) -> dict[str, str]:
        return parse_columns(self.columns)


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
    opened = [_open(files, reading) for files in parts.values()]
    tables, accounts = zip(*(_positives(o, reading, o is opened[0]) for o in opened), strict=True)
    table, account = Table.joined(tables), accounts[0]
    account.rows, account.files = len(table) + table.dropped.total(), sum(map(len, opened))

    settled = [Condition.parse(text).column for text in reading.where]
    for kind in [ENDS] if reading.graph else [["user"], ["item"]]:
        clean_ids(table, kind, settled)
    times = _times(table, reading, account)
    if not len(table):
        causes = ", ".join(f"{count:,} ({reason})" for reason, count in table.dropped.items())
        raise InputError(f"No rows are left to learn from. Dropped: {causes}.")
    indices = None
    if None not in parts:
        indices = np.repeat(np.array(list(parts)), list(map(len, opened)))[table.places.file]
        names = [files[0].name for files in opened]
        top = os.path.commonpath([Path(name).parent for name in names])
        account.notes.append(f"files: {', '.join(os.path.relpath(n, top or '.') for n in names)}")
    return Interactions(table["user"], table["item"], indices, times, table.dropped, account)


def users_and_items(read: Interactions, repeats: bool = False) -> Dataset:
    (users, user_ids), (items, item_ids) = number(read.users.values), number(read.items.values)
    pairs = np.empty((len(read.users.codes), 2), np.int32)
    pairs[:, 0] = users.astype(np.int32)[read.users.codes]
    pairs[:, 1] = (items + len(user_ids)).astype(np.int32)[read.items.codes]
    dataset = Dataset(pairs, user_ids + item_ids, len(user_ids), read.parts, read.times)
    dataset.dropped, dataset.account = read.dropped, read.account
    del read, pairs
    return as_events(dataset) if repeats else cleaned(dataset)


def _open(files: Sequence[File], reading: Reading) -> list[Fields]:
    if reading.format == "adjacency":
        if reading.min_rating is not None or set(reading.wanted) - {"time"}:
            raise InputError("Adjacency lines have no columns and no ratings.")
        return [open_adjacency(file) for file in files if file.start or file is files[0]]
    is_header = partial(names_both_ends, reading.wanted)
    # Spark writes empty parts.
    opened = [fields for file in files if any((fields := open_table(file, is_header)).samples)]
    if not opened:
        raise InputError(f"{files[0].name} holds no rows.")
    if opened[0].declares == "bipartite" and reading.graph:
        raise InputError(
            f"{files[0].name} is bipartite: each side is numbered by itself. Pass --task recommend."
        )
    if opened[0].declares == "graph" and reading.task is None:
        raise InputError(
            f"{files[0].name} says that it is a graph of one kind of node. Pass --task link, or "
            "--task recommend to take its first column as users and its second as items."
        )
    return opened


def _positives(opened: list[Fields], reading: Reading, is_first: bool) -> tuple[Table, Account]:
    """The rows that are positives, with their columns by role."""
    fields = opened[0]
    roles = find_roles(fields, reading.wanted, reading.graph)
    free = [position for position in range(len(fields.names)) if position not in roles.values()]
    suspects = [position for position in free if outcomes.may_be_outcome(fields, position)]
    conditions = [Condition.parse(text) for text in reading.where]
    tested = [_tested(fields, roles, condition) for condition in conditions]
    used = {r: p for r, p in roles.items() if reading.times != "no" or r not in ("time", "clock")}
    first = [0] if fields.separator else []  # where a row of totals says so
    positions = list(dict.fromkeys([*used.values(), *suspects, *tested, *first]))
    table = read_columns(opened, positions, mostly_distinct={used.get("time", -1)} - {*tested})

    _drop_what_is_no_row(table, fields, roles, reading)
    assumed = not fields.header and not reading.graph and reading.wanted.keys().isdisjoint(ENDS)
    if is_first and not reading.graph and reading.format == "table":
        _refuse_row_numbers(table, fields, roles, most_rows=50 if assumed else 100)
    if "rating" not in roles and reading.min_rating is not None:
        if (rating := outcomes.stand_in_rating(table, suspects)) is None:
            problem = f"--min-rating needs --columns rating=NAME; in {fields.name}"
            raise InputError(f"{problem}, {fields.shown()}.")
        roles["rating"] = rating
    if conditions:
        pairs = zip(conditions, tested, strict=True)
        matching = [c.matches(table[p], reading.date_order, must_occur=is_first) for c, p in pairs]
        table.drop(f"not {' and '.join(reading.where)}", ~np.logical_and.reduce(matching))
    if reading.min_rating is not None:
        outcomes.drop_low_ratings(table, roles["rating"], reading.min_rating)
    elif not reading.negatives and not {roles.get("rating"), *suspects} & set(tested):
        outcomes.refuse_unsettled(table, roles.get("rating"), suspects)
    if reading.times != "no" and "time" not in reading.wanted:
        refuse_doubtful_time(fields, roles, free)

    table.columns = {role: table[position] for role, position in used.items() if role != "rating"}
    return table, _account(fields, roles, tested, reading, assumed)


def _tested(fields: Fields, roles: dict[str, int], condition: Condition) -> int:
    for position in (position_of(fields, condition.column), roles.get(condition.column.lower())):
        if position is not None:
            return position
    raise InputError(f"--where {condition}: {fields.name} has no such column; {fields.shown()}.")


def _drop_what_is_no_row(
    table: Table, fields: Fields, roles: dict[str, int], reading: Reading
) -> None:
    users, items = (table[roles[end]] for end in ENDS)
    if reading.format == "adjacency":
        if (words := ~users.values.str.contains(r"\d")).any() and words.mean() < 0.5:
            # No header tells where these lines begin and end, so a title would become a user.
            outer = words.cummin() | words[::-1].cummin()[::-1]
            users.refuse(outer, "looks unlike the other users. Start a title with '# '")
    elif fields.separator:
        if fields.header and (named := users.values == users.name).any():
            table.drop(
                "repeated header", users.rows(named) & items.rows(items.values == items.name)
            )
        table.drop_totals(0)
    for end in (roles["user"], roles["item"]):
        table.drop_values(NO_ID, end, table[end].values == "")
        if not len(table):
            raise InputError(
                f"{fields.name} holds no rows with anything in column {table[end].name}."
            )


def _refuse_row_numbers(
    table: Table, fields: Fields, roles: dict[str, int], most_rows: int
) -> None:
    """Order numbers or times in an id's place. Nothing could be learnt from ids that come once."""
    for role in ENDS:
        ids = table[roles[role]]
        if len(table) > most_rows and len(ids.texts) > 0.95 * len(table):
            raise InputError(
                f"{fields.name}: column {ids.name} has {len(ids.texts):,} values in {len(table):,} "
                f"rows, so it is hardly the {role}; {fields.shown()}. Name another with "
                "--columns user=NAME,item=NAME, or for a graph add --task link."
            )


def _times(table: Table, reading: Reading, account: Account) -> Array | None:
    if "time" not in table.columns:
        by_row = reading.times != "no" and account.columns.get("time") == "row"
        return np.arange(len(table)) if by_row else None
    if reading.times == "if any" and table["time"].missing.all():
        return None
    for role in {"time", "clock"} & set(table.columns):
        table.drop_values("no time", role, table[role].missing)
    try:
        time, clock = table.columns.pop("time"), table.columns.pop("clock", None)
        return read_times(time, reading.date_order, clock) if len(table) else None
    except InputError as error:
        if reading.task == "next-item":
            raise
        raise InputError(f"{error} To do without times, pass --split random.") from None


def _account(
    fields: Fields, roles: dict[str, int], tested: list[int], reading: Reading, assumed: bool
) -> Account:
    account, used = Account(rows=0), {*roles.values(), *tested}
    for role in (*ENDS, "rating", "time", "clock"):
        if role in roles:
            account.columns[role] = fields.names[roles[role]]
            account.samples[role] = next(filter(None, fields.samples[roles[role]]), "")
        elif role in reading.wanted:
            account.columns[role] = "row"
    account.ignored = [name for position, name in enumerate(fields.names) if position not in used]
    if assumed and fields.unit != "entry":
        account.notes.append("no header, so the order is assumed; --columns user=2,item=1 swaps it")
    if fields.title_lines:
        account.notes.append(f"lines skipped as a title: {fields.title_lines}")
    return account
