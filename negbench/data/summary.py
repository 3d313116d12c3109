"""What a command says about its data before it does anything else."""

from collections.abc import Mapping

from negbench.data.dataset import PARTS, Account
from negbench.data.request import WITH_USERS
from negbench.results.split_info import SplitInfo

_NAMES_SHOWN = 8
_UNITS = {"node": "labels", "next-item": "events"}
_SPLITS = {
    "published": "as given",
    "random": "random",
    "temporal": "temporal, with the latest pairs held out",
    "per-user": "per-user, with each user's latest pairs held out",
    "leave-one-out": "leave-one-out",
}


def summary(info: SplitInfo, account: Account | None, remarks: list[str]) -> list[str]:
    if account is None:
        return [f"{info.dataset}: rows dropped: {causes(info.dropped)}."] * bool(info.dropped)
    ends = {} if info.task in WITH_USERS else {"user": "from", "item": "to"}
    columns = [
        f"{ends.get(role, role)} = {'column ' * name.isdecimal()}{name}"
        + (f" ({account.samples[role][:32]!r})" if account.samples.get(role) else "")
        for role, name in account.columns.items()
    ]
    others = len(account.ignored) - _NAMES_SHOWN
    ignored = ", ".join(account.ignored[:_NAMES_SHOWN]) + f" and {others:,} more" * (others > 0)
    sizes = {what: f"{count:,} {what}" for what, count in info.counts.items()}
    kept = sum(info.counts[part] for part in PARTS)
    of_all = ", ".join(size for what, size in sizes.items() if what not in PARTS)
    lines = {
        "columns": ", ".join(columns),
        "ignored": ignored,
        "dropped": causes(info.dropped) if info.dropped else "",
        "kept": f"{kept:,} {_UNITS.get(info.task, 'pairs')}, with {of_all}",
        "split": "; ".join([_SPLITS[info.protocol["split"]], *remarks]),
        "parts": ", ".join(sizes[part] for part in PARTS)
        + (f" (of {info.test_users:,} users)" if info.test_users else ""),
    }
    files = f" in {account.files:,} files" * (account.files > 1)
    rows = f"{account.rows:,} rows{' of labels' if info.task == 'node' else files}"
    filled = [*lines.items(), *(("note", text) for text in account.notes)]
    return [f"Read {info.dataset}: {rows}", *(f"  {key:<8} {text}" for key, text in filled if text)]


def causes(dropped: Mapping[str, int]) -> str:
    return (
        ", ".join(f"{count:,} ({reason})" for reason, count in dropped.items() if count) or "none"
    )
