"""What the regression gate found, as a page and as JUnit XML."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, get_args
from xml.etree import ElementTree

from negbench.core.progress import printable
from negbench.reporting.render.page import Page, Table
from negbench.reporting.rows import TIMES

Failure = Literal["regression", "leak", "failed", "missing", "error"]
Status = Failure | Literal["ok", "gain", "changed", "added", "removed", "not compared"]
_NOTES = (
    "Scores are in percent, and times in milliseconds.",
    "Sees: the smallest drop, as a share of the score, that would have failed 9 times in 10.",
)
_JUNIT_TAGS = dict.fromkeys(get_args(Failure), "failure") | {
    "error": "error",
    "not compared": "skipped",
}


@dataclass
class Finding:
    cell: str
    metric: str
    status: Status
    detail: str = ""
    baseline: float | None = None
    now: float | None = None
    p: float | None = None
    runs: int | None = None
    smallest_drop: float | None = None  # that the check could have seen, as a share

    @property
    def fails(self) -> bool:
        return self.status in get_args(Failure)


def summary_page(findings: Sequence[Finding], updating: bool) -> Page:
    def figure(value: float | None, form: str, scale: int = 1) -> str:
        return "" if value is None else format(scale * value, form)

    lines = [
        [
            f.cell,
            f.metric,
            f.status,
            f.detail,
            *(figure(v, ".2f", 1000 if f.metric in TIMES else 100) for v in (f.baseline, f.now)),
            figure(f.p, ".3f"),
            figure(f.runs, "d"),
            figure(f.smallest_drop, ".1%"),
        ]
        for f in findings
    ]
    if failures := sum(finding.fails for finding in findings):
        title = f"Failed: {failures} of {len(findings)} checks"
    elif gains := sum(finding.status == "gain" for finding in findings):
        title = f"Passed, with an unexplained gain in {gains} of {len(findings)} checks"
    else:
        title = "Updated" if updating else "Passed"
    header = ["Cell", "Metric", "Status", "Detail", "Baseline", "Now", "Holm p", "Runs", "Sees"]
    return Page("", [Table(title, header, lines, _NOTES, 4)])


def as_junit(study: str, findings: Sequence[Finding]) -> bytes:
    tags = [_JUNIT_TAGS.get(finding.status) for finding in findings]
    counts = {
        "tests": len(tags),
        "failures": tags.count("failure"),
        "errors": tags.count("error"),
        "skipped": tags.count("skipped"),
    }
    root = ElementTree.Element("testsuites")
    suite = ElementTree.SubElement(
        root, "testsuite", {k: str(n) for k, n in counts.items()}, name=printable(study)
    )
    for finding, tag in zip(findings, tags, strict=True):
        names = {"classname": printable(finding.cell), "name": printable(finding.metric) or "runs"}
        case = ElementTree.SubElement(suite, "testcase", names)
        if tag:
            ElementTree.SubElement(case, tag, message=_message(finding))
        else:
            ElementTree.SubElement(case, "system-out").text = _message(finding)
    xml: bytes = ElementTree.tostring(root, "utf-8", xml_declaration=True)
    return xml


def _message(f: Finding) -> str:
    parts = [
        "" if f.baseline is None else f"from {f.baseline:.4f} to {f.now:.4f}",
        f.detail,
        "" if f.smallest_drop is None else f"it could see a drop of {f.smallest_drop:.1%}",
    ]
    return printable(f"{f.status}: {'; '.join(filter(None, parts))}")
