"""The built-in datasets, one YAML manifest each."""

from functools import cache
from typing import Any

import yaml

from negbench.core.files import shipped
from negbench.core.settings import Settings
from negbench.errors import unknown


class Download(Settings):
    """A file as its publisher serves it."""

    name: str
    url: str
    checksum: str | None = None  # sha256:..., md5:... or git-blob:...
    members: dict[str, str] = {}  # of a zip archive: the name it is kept under -> its path inside


class Layout(Settings):
    """Files that hold the dataset, and the reader that takes them in this order."""

    reader: str
    files: dict[str, str | None]  # name -> checksum, where the publisher's file has a known one
    options: dict[str, Any] = {}
    exact: bool = False  # as for pickles: nothing but the publisher's very bytes is read


class Manifest(Settings):
    name: str
    summary: str
    task: str
    other_task: str | None = None  # recommend or next-item, if it serves both
    split: str
    node_split: str | None = None  # of the node task, for a graph that has labels
    ratios: tuple[float, float, float] | None = None
    licence: str
    citation: str | None = None
    downloads: list[Download] = []
    layouts: list[Layout] = []  # the publisher's first, then known repackings
    counts: dict[str, int] = {}  # after cleaning, before splitting
    content: str | None = None  # fingerprint of the pairs, which a repacked copy must match
    data: dict[str, Any] = {}  # the `data.` settings of its usual protocol
    defaults: dict[str, Any] = {}  # settings that this data needs; keys as for --set
    paper: dict[str, Any] = {}  # what --preset paper adds for it


@cache
def manifests() -> dict[str, Manifest]:
    return {
        path.stem: Manifest(name=path.stem, **yaml.safe_load(path.read_bytes()))
        for path in sorted(shipped("data_manifests").glob("*.yaml"))
    }


def manifest_of(name: str) -> Manifest:
    if name.lower() not in manifests():
        raise unknown("dataset", name, manifests())
    return manifests()[name.lower()]
