"""Fetching one file. This is the only module that touches the network."""

import hashlib
import re
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import requests
import urllib3

from negbench.core.progress import note, progress_bar
from negbench.errors import InputError

TIMEOUT_SECONDS = 30.0
# Three attempts. A server may ask for a longer pause between them, of up to a minute.
RETRIES = urllib3.Retry(total=2, backoff_factor=1.5, retry_after_max=60)
SLOWEST_BYTES_A_SECOND = 1000
MAX_BYTES = 2**31


class _BadAnswerError(Exception):
    pass


class _TooLargeError(_BadAnswerError):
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
    shown = re.sub(r"(^|//)[^/]*@", r"\1", url)  # a mirror's password stays out of logs
    note(f"Fetching {shown}")
    # Applied here and not in the connection pool, whose retries end once the body has begun.
    retries = RETRIES
    while True:
        try:
            _stream(url, target)
            if checksum and not matches(target, checksum):
                raise _BadAnswerError("its checksum is wrong")
            return
        except (requests.RequestException, urllib3.exceptions.HTTPError, _BadAnswerError) as error:
            retries = retries.new(total=0) if _is_final(error) else retries
            try:
                retries = retries.increment("GET", shown, error=error)
            except urllib3.exceptions.MaxRetryError:
                raise InputError(f"Could not fetch {shown}: {_cause(error)}.") from error
            note(f"Could not fetch {target.name}: {_cause(error)}. Trying again.")
            response = getattr(error, "response", None)
            with suppress(urllib3.exceptions.InvalidHeader):
                retries.sleep(None if response is None else response.raw)


def _stream(url: str, target: Path) -> None:
    with requests.get(url, stream=True, timeout=TIMEOUT_SECONDS) as response:
        response.raise_for_status()
        if response.headers.get("Content-Type", "").lower().startswith("text/html"):
            raise _BadAnswerError("the server sent a web page")
        length = response.headers.get("Content-Length", "")
        total = int(length) if length.isdecimal() else None
        _limit(total or 0)
        with target.open("wb") as file, progress_bar(target.name, total) as update:
            for chunk in _chunks(response):
                file.write(chunk)
                _limit(file.tell())
                update(file.tell(), f"{file.tell() / 1e6:.1f} MB")
            if not file.tell():
                raise _BadAnswerError("the server sent an empty file")


def _chunks(response: requests.Response) -> Iterator[bytes]:
    """Whatever has come, since a trickle never times out and would never fill a whole chunk."""
    since, received = time.monotonic(), 0
    while chunk := response.raw.read1(2**16, decode_content=True):
        yield chunk
        received += len(chunk)
        if (seconds := time.monotonic() - since) > TIMEOUT_SECONDS:
            if received < SLOWEST_BYTES_A_SECOND * seconds:
                raise _BadAnswerError(f"it came at under {SLOWEST_BYTES_A_SECOND:,} bytes a second")
            since, received = time.monotonic(), 0


def _limit(size: int) -> None:
    if size > MAX_BYTES:
        raise _TooLargeError(f"it is over the limit of {MAX_BYTES:,} bytes")


def _is_final(error: Exception) -> bool:
    if isinstance(error, requests.HTTPError) and error.response is not None:
        return error.response.status_code in (401, 403, 404, 410)
    return isinstance(error, _TooLargeError | requests.TooManyRedirects | ValueError)


def _cause(error: Exception) -> str:
    match error:
        case requests.HTTPError(response=requests.Response(status_code=status)):
            return f"the server answered {status}"
        case requests.Timeout() | urllib3.exceptions.TimeoutError():
            return f"no answer in {TIMEOUT_SECONDS:g} seconds"
        case requests.exceptions.SSLError():
            return "no secure connection could be made"
        case requests.TooManyRedirects():
            return "the server redirects in a circle"
        case requests.ConnectionError():
            return "the connection failed"
        case urllib3.exceptions.DecodeError():
            return "it is not compressed as the server says"
        case urllib3.exceptions.HTTPError():
            return "it was cut short"
        case ValueError():
            return "that is not an http or https address"
    return str(error)
