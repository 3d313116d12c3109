"""A file's rows as the readers understand them."""

from pathlib import Path

import pandas as pd

from negbench.data.user_files.formats.file import File
from negbench.data.user_files.interactions import Reading, read_interactions


def rows_of(name, **options):
    """The columns user, item and time, and the counts of dropped rows."""
    read = read_interactions({None: [File.at(Path(name))]}, Reading(**options))
    users, items = (column.rows(column.values) for column in (read.users, read.items))
    return pd.DataFrame({"user": users, "item": items, "time": read.times}), read.dropped
