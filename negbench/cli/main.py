"""The `negbench` command. Commands import what they need when they run, so that it starts fast."""

import atexit
import gc
import io
import sys
from typing import Annotated

import typer

from negbench import __version__
from negbench.cli import check, compare, data, keeping, listing, report, reproduce, train
from negbench.core.progress import note
from negbench.errors import DivergedError, InputError

app = typer.Typer(
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command()(data.download)
app.command()(data.split)
app.command()(train.train)
app.command()(compare.compare)
app.command()(keeping.export)
app.command()(train.evaluate)
app.command()(report.report)
app.command()(train.tune)
app.command()(reproduce.reproduce)
app.command()(check.check)
app.command("list")(listing.list_things)
app.command()(keeping.clean)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"negbench {__version__}")
        raise typer.Exit


@app.callback()
def _about(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Which negative sampler should I train with?

    Start with: negbench compare
    """


def _collect_once() -> None:
    """Python's several collections at exit would take a fifth of a short command."""
    gc.collect()
    if "triton" not in sys.modules:  # which would list every object that it has left as a leak
        gc.freeze()


def main(arguments: list[str] | None = None) -> None:
    if arguments is None:  # the process ends with the command
        atexit.register(_collect_once)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # for a terminal that lacks ±
    try:
        app(arguments, prog_name="negbench")
    except InputError as error:
        note(f"Error: {error}")
        sys.exit(2)
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        note(f"Error: {place}{error.strerror or error}.")
        sys.exit(2)
    except MemoryError:
        note("Error: this machine has too little free memory for this data.")
        sys.exit(2)
    except DivergedError as error:
        note(f"Error: {error}.")
        sys.exit(1)
