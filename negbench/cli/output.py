"""Printing what a command gives back, and its exit code."""

import json
from typing import Any

from typer import Exit

from negbench.api.arguments import Outcome
from negbench.errors import InputError


def print_json(line: Any) -> None:
    print(json.dumps(line) if isinstance(line, dict) else line.model_dump_json(), flush=True)


def finish(outcome: Outcome[Any], as_json: bool) -> None:
    if as_json:
        for line in outcome.lines:
            print_json(line)
    else:
        from negbench.reporting.render.terminal import show

        show(outcome.page)
    if outcome.nothing:
        raise InputError(outcome.nothing)
    if outcome.failed:
        raise Exit(1)
