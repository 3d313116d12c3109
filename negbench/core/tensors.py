"""Safetensors files with a checksum, which that format lacks: a flipped bit would be a weight."""

import json
import re
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from safetensors import SafetensorError

from negbench.core.files import check_format, write_atomically
from negbench.errors import DamagedError

if TYPE_CHECKING:
    from torch import Tensor

TENSORS_FORMAT = 1
_BLANK = b"00000000"  # what stands in the checksum's place while it is computed
_CHECKSUM = re.compile(rb'"crc32":"([^"]*)"')


def write_tensors(path: Path, tensors: Mapping[str, "Tensor"], **metadata: str) -> None:
    import safetensors.torch

    on_cpu = {
        name: tensor.detach().to("cpu", copy=True).contiguous() for name, tensor in tensors.items()
    }
    metadata |= {"format": str(TENSORS_FORMAT), "crc32": _BLANK.decode()}
    content = safetensors.torch.save(on_cpu, metadata)
    checksum = b'"crc32":"%08x"' % zlib.crc32(content)
    write_atomically(path, _CHECKSUM.sub(checksum, content, count=1))


def read_tensors(path: Path) -> "tuple[dict[str, Tensor], dict[str, str]]":
    """The tensors and the metadata."""
    import safetensors.torch

    return _read(path, safetensors.torch.load)


def read_arrays(path: Path) -> dict[str, Any]:
    """For those who do without torch."""
    import safetensors.numpy

    return _read(path, safetensors.numpy.load)[0]


def _read(path: Path, load: Any) -> tuple[dict[str, Any], dict[str, str]]:
    try:
        content = path.read_bytes()
        header_end = 8 + int.from_bytes(content[:8], "little")
        metadata = json.loads(content[8:header_end]).get("__metadata__", {})
        # The first release wrote none.
        if found := _CHECKSUM.search(content, 0, header_end):
            start, end = found.span(1)
            before = zlib.crc32(content[:start] + _BLANK)
            if b"%08x" % zlib.crc32(memoryview(content)[end:], before) != found[1]:
                raise ValueError("the checksum is wrong")
        check_format(path, int(metadata.get("format", TENSORS_FORMAT)), TENSORS_FORMAT)
        return load(content), metadata
    except (FileNotFoundError, ValueError, AttributeError, SafetensorError) as error:
        raise DamagedError(f"{path} is missing or damaged.") from error
