"""CI's environment has the `dev` extra, and so would not miss a dependency that users lack."""

import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_whatever_the_package_imports_is_a_declared_dependency():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    required = [*project["dependencies"], *project["optional-dependencies"]["ray"]]
    declared = {re.match(r"[\w-]+", requirement)[0] for requirement in required}
    imported = set()
    for path in set(ROOT.glob("negbench/**/*.py")) - set(ROOT.glob("negbench/testing/*.py")):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                names = [node.module] if hasattr(node, "module") else [n.name for n in node.names]
                imported |= {name.partition(".")[0] for name in names}
    providers = packages_distributions()
    needed = {providers[name][0] for name in imported - {"negbench", *sys.stdlib_module_names}}
    assert {name.lower().replace("_", "-") for name in needed} <= declared
