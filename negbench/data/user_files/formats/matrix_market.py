"""Matrix Market coordinates, by SciPy. Rows and columns keep their numbers from 1."""

import io
from collections.abc import Iterator, Sequence

import numpy as np
import pyarrow as pa

from negbench.data.user_files.formats.fields import SAMPLED_ROWS, Batch, Fields, as_text
from negbench.data.user_files.formats.file import MAX_ROWS, File, limit
from negbench.errors import InputError


def open_matrix_market(file: File) -> Fields:
    from scipy.io import mminfo, mmread

    banner, _, body = "".join(file.blocks()).partition("\n")
    words = banner.lower().split()
    if len(words) != 5 or words[2] != "coordinate" or words[3] == "complex":
        raise InputError(
            f"{file.name} must start with a line such as "
            "'%%MatrixMarket matrix coordinate pattern general', and list coordinates."
        )
    # Called general, a symmetric matrix keeps one entry for each line.
    content = f"%%MatrixMarket matrix coordinate {words[3]} general\n{body}".encode()
    try:
        height, width, entries, *_ = mminfo(io.BytesIO(content))
        limit(file.name, entries, MAX_ROWS, "rows")
        matrix = mmread(io.BytesIO(content))
    except (ValueError, OverflowError) as error:
        raise InputError(f"{file.name} is not a whole Matrix Market file: {error}") from None
    arrays = [matrix.row + 1, matrix.col + 1, *([] if words[3] == "pattern" else [matrix.data])]
    columns = [as_text(pa.array(array).dictionary_encode()) for array in arrays]

    def batches(positions: Sequence[int]) -> Iterator[Batch]:
        yield Batch([columns[position] for position in positions], np.arange(entries) + 1)

    samples = [column[:SAMPLED_ROWS].to_pylist() for column in columns]
    if height != width:
        return Fields(file.name, None, samples, batches, "entry", declares="bipartite")
    symmetric = words[4] != "general"
    return Fields(
        file.name, None, samples, batches, "entry", declares="graph" if symmetric else None
    )
