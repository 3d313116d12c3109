"""Matrix Market coordinates, by SciPy. Rows and columns keep their numbers from 1."""

import io
from dataclasses import replace

from negbench.data.user_files.formats.fields import Fields
from negbench.data.user_files.formats.file import MAX_ROWS, File, limit
from negbench.errors import InputError


def open_matrix_market(file: File) -> Fields:
    from scipy.io import mminfo, mmread

    banner, _, body = "".join(block.text for block in file.blocks()).partition("\n")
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
        matrix = mmread(io.BytesIO(content), spmatrix=False)
    except (ValueError, OverflowError) as error:
        raise InputError(f"{file.name} is not a whole Matrix Market file: {error}") from None
    values = [] if words[3] == "pattern" else [matrix.data]
    fields = Fields.of_arrays(file.name, [matrix.row + 1, matrix.col + 1, *values])
    if height != width:
        return replace(fields, declares="bipartite")
    return fields if words[4] == "general" else replace(fields, declares="graph")
