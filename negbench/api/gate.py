"""`check`."""

from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from negbench.api.arguments import Outcome, Where
from negbench.core.files import write_atomically
from negbench.core.progress import note
from negbench.errors import InputError
from negbench.reporting.gate_page import Finding, as_junit, summary_page
from negbench.reporting.render.documents import markdown
from negbench.studies.gate.baseline import Baseline
from negbench.studies.gate.check import Gate, Limits
from negbench.studies.plan import plan
from negbench.studies.reproduce import study_options
from negbench.studies.study import find_study, read_study


@dataclass(frozen=True)
class CheckRequest:
    study: str
    baseline: Path
    update: bool
    tolerance: float
    time_tolerance: float | None
    max_seeds: int
    preset: str


def check(
    request: CheckRequest, where: Where, junit: Path | None, summary: Path | None
) -> Outcome[dict[str, Any]]:
    """The two files are also written if the check cannot be made."""
    inputs = {request.baseline.resolve(), Path(request.study).resolve()}
    for path in (junit, summary):
        if path and path.resolve() in inputs:
            raise InputError(f"{path} is an input of this check. Write the report to another file.")

    def reported(findings: list[Finding]) -> Outcome[dict[str, Any]]:
        page = summary_page(findings, request.update)
        if junit:
            write_atomically(junit, as_junit(request.study, findings))
        if summary:
            summary.parent.mkdir(parents=True, exist_ok=True)
            with summary.open("a", encoding="utf-8") as opened:
                opened.write(markdown(page))
        lines = [asdict(finding) | {"fails": finding.fails} for finding in findings]
        return Outcome(page, lines, any(finding.fails for finding in findings))

    try:
        findings = _findings(request, where)
    except (InputError, OSError, MemoryError) as error:
        reported([Finding(request.study, "", "error", str(error) or "too little memory")])
        raise
    return reported(findings)


def _findings(request: CheckRequest, where: Where) -> list[Finding]:
    limits = Limits(request.tolerance, request.time_tolerance, request.max_seeds)
    file, path = find_study(request.study), request.baseline
    # Also before an update, so that it never overwrites a file of another kind.
    before = Baseline.read(path).cells if path.exists() or not request.update else {}
    study = read_study(file)
    if study.negatives:
        raise InputError(
            "check compares scores against the split's own negatives: remove 'negatives'."
        )
    timed = request.time_tolerance is not None  # so the runs are of this job, like the reference
    execution = replace(where, force=where.force or timed).execution(force_plug_ins=True)
    gate = Gate(plan(study, study_options(file, request.preset, execution)), execution, limits)
    if not request.update:
        return gate.check(before)
    baseline, findings = gate.update(before)
    if baseline:
        baseline.write(path)
    note(f"Wrote {path}" if baseline else f"{path} was not written.")
    return findings
