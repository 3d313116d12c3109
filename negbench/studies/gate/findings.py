"""What the gate makes of its evidence."""

from collections.abc import Mapping
from dataclasses import replace

from negbench.reporting.gate_page import Finding, Status
from negbench.reporting.statistics import holm
from negbench.studies.gate.baseline import HELD_OUT, Measured
from negbench.studies.gate.evidence import LEVEL, Cells, changes, collapsed, drop_to_catch

_LEAK_LEVEL = 0.001
# Falls in the share of held-out negatives. Avoiding the test pairs alone takes about half of it.
_FEWER, _NEXT_TO_NONE = 1 / 3, 0.95


def judge(
    baseline: Cells, now: Cells, metrics: Mapping[str, str], tolerance: float
) -> list[Finding]:
    """`metrics` names the one that each cell is judged by."""
    scores = _scores(baseline, now, metrics, tolerance)
    gained = {finding.cell for finding in scores if finding.status == "gain"}
    probed = {
        name: HELD_OUT
        for name in metrics
        if HELD_OUT in baseline[name].metrics and HELD_OUT in now[name].metrics
    }
    return scores + _leaks(baseline, now, probed, gained)


def _scores(
    baseline: Cells, now: Cells, metrics: Mapping[str, str], tolerance: float
) -> list[Finding]:
    """A regression is a drop past both the noise, after Holm's correction, and the tolerance."""
    moved, large, findings = changes(baseline, now, metrics), drop_to_catch(tolerance), []
    p_drops, p_gains = (
        holm([change.noise.chance_above(sign * change.drop) for change in moved.values()])
        for sign in (1, -1)
    )
    for (name, change), p_drop, p_gain in zip(moved.items(), p_drops, p_gains, strict=True):
        old, new, metric = baseline[name], now[name], metrics[name]
        settings, visible = _changed_settings(old, new), change.smallest_drop(len(moved), tolerance)
        status: Status = "ok"
        remark = "identical" if change.identical else "paired" * change.paired
        if p_drop < LEVEL and change.fell_by(tolerance):
            status = "regression"
        elif collapsed(old, new, metric, tolerance):
            status, remark = "regression", "a run collapsed"
        elif p_gain < LEVEL and -change.drop > large * change.before and not settings:
            status, remark = "gain", "no setting explains it"
        elif visible > large:
            remark = f"too few seeds to see a drop of {large:.0%}"
        detail = "; ".join(filter(None, [settings, remark]))
        figures = change.before, change.now, p_drop, len(new.splits), visible
        findings.append(Finding(name, metric, status, detail, *figures))
    return findings


def _leaks(
    baseline: Cells, now: Cells, probed: Mapping[str, str], gained: set[str]
) -> list[Finding]:
    """A sampler that has seen the held-out pairs steers round them."""
    findings = []
    for name, change in changes(baseline, now, probed).items():
        p = min(1, len(probed) * change.noise.chance_above(change.drop))
        if p < _LEAK_LEVEL and change.fell_by(_FEWER):
            leak = change.fell_by(_NEXT_TO_NONE) or name in gained
            status: Status = "leak" if leak else "changed"
            detail = "it draws fewer held-out pairs" + ": can it see them?" * leak
            figures = change.before, change.now, p, len(now[name].splits)
            findings.append(Finding(name, HELD_OUT, status, detail, *figures))
    return findings


def _changed_settings(before: Measured, now: Measured) -> str:
    return ", ".join(
        f"{key} {value} to {now.settings[key]}"
        for key, value in before.settings.items()
        if now.settings.get(key, value) != value
    )


def time_finding(name: str, before: Measured, now: Measured, tolerance: float | None) -> Finding:
    old, new, remarks = before.epoch_seconds, now.epoch_seconds, []
    if before.yardstick and now.yardstick and before.yardstick.setup == now.yardstick.setup:
        old *= now.yardstick.seconds / before.yardstick.seconds
        remarks.append("scaled by the reference run")
    elif before.machine != now.machine:
        detail = f"the baseline ran on {before.machine}"
        return Finding(name, "epoch-seconds", "not compared", detail)
    if tolerance is None:
        remarks.append("--time-tolerance checks it")
    slower = tolerance is not None and new > (1 + tolerance) * old
    status: Status = "regression" if slower else "ok"
    return Finding(name, "epoch-seconds", status, "; ".join(remarks), old, new)


def as_accepted(finding: Finding) -> Finding:
    """What a new baseline changes is no failure."""
    if finding.fails or finding.status == "gain":
        detail = "; ".join(filter(None, [f"a {finding.status}", finding.detail]))
        return replace(finding, status="changed", detail=detail)
    return finding
