"""Fetching one file. This is the only module that touches the network."""

import hashlib
import time
from pathlib import Path

import requests

from negbench.errors import InputError
from negbench.progress import note, progress_bar

TIMEOUT_SECONDS = 30.0
PAUSES_SECONDS = (1.0, 3.0)  # before the second and the third attempt
MAX_BYTES = 2**31


class _BadAnswerError(Exception):
    pass


def matches(path: Path, checksum: str) -> bool:
    algorithm, _, expected = checksum.partition(":")
    prefix = b""
    if algorithm == "git-blob":
        algorithm, prefix = "sha1", b"blob %d\0" % path.stat().st_size
    with path.open("rb") as file:
        return (
            hashlib.file_digest(file, lambda: hashlib.new(algorithm, prefix)).hexdigest()
            == expected
        )


def download(url: str, target: Path, checksum: str | None) -> None:
    for pause in (*PAUSES_SECONDS, None):
        try:
            _stream(url, target)
            if checksum and not matches(target, checksum):
                raise _BadAnswerError("its checksum is wrong")
            return
        except (requests.RequestException, _BadAnswerError) as error:
            if pause is None or _is_final(error):
                raise InputError(f"Could not fetch {url}: {_cause(error)}.") from error
            note(f"Could not fetch {target.name}: {_cause(error)}. Trying again.")
            time.sleep(pause)


def _stream(url: str, target: Path) -> None:
    with requests.get(url, stream=True, timeout=TIMEOUT_SECONDS) as response:
        response.raise_for_status()
        if response.headers.get("Content-Type", "").startswith("text/html"):
            raise _BadAnswerError("the server sent a web page")
        length = response.headers.get("Content-Length", "")
        total = int(length) if length.isdecimal() else None
        with target.open("wb") as file, progress_bar(target.name, total) as update:
            for chunk in response.iter_content(2**16):
                file.write(chunk)
                if max(file.tell(), total or 0) > MAX_BYTES:
                    raise _BadAnswerError(f"it is over the limit of {MAX_BYTES:,} bytes")
                update(file.tell(), f"{file.tell() / 1e6:.1f} MB")


def _is_final(error: Exception) -> bool:
    response = getattr(error, "response", None)
    return response is not None and response.status_code in (401, 403, 404, 410)


def _cause(error: Exception) -> str:
    match error:
        case requests.HTTPError(response=requests.Response(status_code=status)):
            return f"the server answered {status}"
        case requests.Timeout():
            return f"no answer in {TIMEOUT_SECONDS:g} seconds"
        case requests.exceptions.SSLError():
            return "no secure connection could be made"
        case requests.exceptions.ChunkedEncodingError():
            return "it was cut short"
        case requests.ConnectionError():
            return "the connection failed"
    return str(error)
