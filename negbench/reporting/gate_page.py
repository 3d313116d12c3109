"""What the regression gate found, as a page and as JUnit XML."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal
from xml.etree import ElementTree

from negbench.core.progress import printable
from negbench.reporting.render.page import Page, Table
from negbench.reporting.tables import scale_of

Status = Literal["ok", "regression", "failed", "missing", "not compared"]


@dataclass
class Finding:
    cell: str
    metric: str
    status: Status
    detail: str = ""
    baseline: float | None = None
    now: float | None = None
    p: float | None = None

    @property
    def fails(self) -> bool:
        return self.status in ("regression", "failed", "missing")


def summary_page(findings: Sequence[Finding]) -> Page:
    def figure(value: float | None, finding: Finding) -> str:
        return "" if value is None else f"{scale_of(finding.metric) * value:.2f}"

    lines = [
        [
            f.cell,
            f.metric,
            f.status,
            f.detail,
            figure(f.baseline, f),
            figure(f.now, f),
            "" if f.p is None else f"{f.p:.3f}",
        ]
        for f in findings
    ]
    failures = sum(finding.fails for finding in findings)
    title = f"Failed: {failures} of {len(findings)} checks" if failures else "Passed"
    header = ["Cell", "Metric", "Status", "Detail", "Baseline", "Now", "Holm p"]
    return Page("", [Table(title, header, lines, ["Scores are in percent."], 4)])


def as_junit(study: str, findings: Sequence[Finding]) -> bytes:
    tags = [
        "failure" if f.fails else "skipped" if f.status == "not compared" else "" for f in findings
    ]
    counts = {
        "tests": len(tags),
        "failures": tags.count("failure"),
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
            detail = finding.detail or f"from {finding.baseline:.4f} to {finding.now:.4f}"
            ElementTree.SubElement(case, tag, message=printable(f"{finding.status}: {detail}"))
    xml: bytes = ElementTree.tostring(root, "utf-8", xml_declaration=True)
    return xml
