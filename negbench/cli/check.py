"""`check`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from negbench.cli import options as o
from negbench.cli.groups import ExecOptions, with_options
from negbench.cli.output import finish
from negbench.cli.reproduce import PresetName, StudyName, StudyPreset


@with_options
def check(
    where: ExecOptions,
    study: StudyName,
    baseline: Annotated[Path, Option(help="The JSON file of scores to compare with.")],
    update: Annotated[
        bool, Option("--update", help="Write the baseline, and show what changes.")
    ] = False,
    tolerance: Annotated[
        float, Option(min=0, max=1, help="A drop within this share of the baseline never fails.")
    ] = 0.02,
    time_tolerance: Annotated[
        float | None, Option(min=0, help="Also fail if epochs are slower by more than this share.")
    ] = None,
    max_seeds: Annotated[
        int, Option(min=1, max=1000, help="Add seeds to the study's own only up to this many.")
    ] = 100,
    junit: Annotated[Path | None, Option(help="Write JUnit XML to this file.")] = None,
    summary: Annotated[Path | None, Option(help="Append a Markdown summary to this file.")] = None,
    preset: PresetName = StudyPreset.TUNED,
    as_json: o.Json = False,
) -> None:
    """Exit with 1 if a score has dropped, a sampler leaks, or a run fails or is missing."""
    from negbench.api import gate

    request = gate.CheckRequest(
        study, baseline, update, tolerance, time_tolerance, max_seeds, preset
    )
    finish(gate.check(request, where.where(), junit, summary), as_json)
