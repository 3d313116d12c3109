"""What is known about a split. `split --json` prints this."""

from typing import Any

from pydantic import BaseModel


class Read(BaseModel):
    """Of a user's own data. `rows` is train + valid + test + the sum of `dropped`."""

    rows: int
    columns: dict[str, str]  # role -> header, or without one the column's number from 1
    ignored: list[str]


class SplitInfo(BaseModel):
    id: str
    dataset: str
    task: str
    origin: str  # publisher, repacked, generated or user
    source: str  # fingerprint of the data before it was split
    protocol: dict[str, Any]  # how it was read and split, and what it is tested against
    seed: int  # of the split
    counts: dict[str, int]
    dropped: dict[str, int]
    test_users: int | None = None  # that the test rests on, where the task has users
    read: Read | None = None
