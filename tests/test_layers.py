"""Imports point one way, and a run's id covers the code that it uses and no other."""

import ast
import shutil
from pathlib import Path

import pytest

from negbench.core import imports
from negbench.core.files import PACKAGE

ORDER = """
__main__ cli api testing studies reporting training tasks samplers losses models data kernels
results core errors __init__
"""
LAYERS = ORDER.split()
WITHOUT_TORCH = ("reporting", "results", "core")


def imports_of(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from ((alias.name, None) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{path} has a relative import"
            yield from ((node.module, alias.name) for alias in node.names)


@pytest.mark.parametrize("layer", LAYERS)
def test_imports_point_down(layer):
    for path in [*PACKAGE.glob(f"{layer}/**/*.py"), *PACKAGE.glob(f"{layer}.py")]:
        for module, name in imports_of(path):
            top, target, *_ = [*module.split("."), "__init__"]
            if top == "negbench":
                assert LAYERS.index(target) >= LAYERS.index(layer), f"{path} imports {module}"
            if top == "negbench" and layer in imports.COMPUTING:
                inner = PACKAGE.parent.joinpath(*module.split("."), f"{name}.py")
                assert name and not inner.exists(), f"{path} must say 'from MODULE import NAME'"
            # tensors.py imports it only for those who ask for tensors.
            assert top != "torch" or layer not in WITHOUT_TORCH or path.name == "tensors.py"


def test_every_package_has_its_place():
    assert {path.stem for path in PACKAGE.iterdir()} - {"__pycache__", "py"} == set(LAYERS)


@pytest.mark.parametrize(
    ("edited", "retrained"),
    [
        ("samplers/hard/rans.py", {"rans"}),
        ("samplers/hard/dns.py", {"dns"}),
        ("losses/propensity.py", {"debiased"}),
        ("samplers/fixed/uniform.py", {"debiased", "rans"}),
        ("kernels/compiler/simd.py", {"dns", "debiased", "rans"}),
        ("tasks/recommend/metrics.py", {"dns", "debiased", "rans"}),
        ("models/link/seal.py", set()),
        ("reporting/tables.py", set()),
    ],
)
def test_an_edit_retrains_only_the_runs_that_use_the_file(
    edited, retrained, train, monkeypatch, request
):
    command = "--model mf --sampler dns,debiased,rans --epochs 1 --json"
    train(command)
    shutil.copytree(PACKAGE, "negbench", ignore=shutil.ignore_patterns("__pycache__"))
    with Path("negbench", edited).open("a") as file:
        file.write("EDITED = True\n")
    monkeypatch.setattr(imports, "PACKAGE", Path("negbench").absolute())
    imports.source_digest.cache_clear()
    request.addfinalizer(imports.source_digest.cache_clear)
    assert {run["sampler"] for run in train(command).lines if not run["reused"]} == retrained
