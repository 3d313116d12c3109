"""The ways in which work ends early, each with a message meant for the user."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(Exception):
    """Bad input or usage: one message and exit code 2."""


class MissingDataError(InputError):
    """A dataset cannot be had. In a study, only its own cells go without."""


class DamagedError(InputError):
    """A stored file that is not as it was written. What can be made again, is."""


class WriteError(OSError):
    """negbench's own file cannot be written, as on a full disk. It is no result of any run."""


class BrokenPartError(Exception):
    """A sampler, loss or model broke its contract, so the run is `failed`."""


class DivergedError(Exception):
    """Training left the finite numbers, so the run is `failed`."""


def unknown(what: str, name: str, known: Iterable[str]) -> InputError:
    choices = sorted(known)
    close = get_close_matches(name, choices, n=1)
    hint = f" Did you mean {close[0]!r}?" if close else ""
    return InputError(f"Unknown {what} {name!r}.{hint} Known: {', '.join(choices) or 'none'}.")
