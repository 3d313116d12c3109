"""What surrounds the kernels: their cache, their derivatives and PyTorch's private operators."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import torch
from torch.testing import assert_close

from negbench.core.files import PACKAGE
from negbench.kernels import dense
from negbench.kernels.compiler import jit
from negbench.models.view import View

ASK_FOR_A_MISSING_ROW = """
import torch
from negbench.kernels.graph import PairSet
PairSet.of(torch.tensor([[0, 1]]), 1, 2).contains(torch.tensor([7]), torch.tensor([1]))
"""


def test_a_kernel_is_compiled_again_when_a_function_in_another_file_changes():
    shutil.copytree(PACKAGE, "negbench", ignore=shutil.ignore_patterns("__pycache__"))
    called = Path("negbench/kernels/compiler/jit.py")
    for message in ("a node number is out of range", "the edited message"):
        called.write_text(called.read_text().replace("a node number is out of range", message))
        ran = subprocess.run([sys.executable, "-c", ASK_FOR_A_MISSING_ROW], capture_output=True)
        assert f"IndexError: {message}" in ran.stderr.decode()


def test_kernels_compile_where_no_folder_can_be_written(monkeypatch):
    monkeypatch.setattr(jit, "_is_writable", lambda folder: False)
    compiled = jit.kernel("u8(i8, i8)")(jit.random_bits.py_func)
    assert compiled(1, 2) == jit.random_bits(1, 2) and compiled.stats.cache_path is None


def test_a_second_derivative_is_refused_and_not_zero():
    table = torch.randn(4, 3, requires_grad=True)
    scores = View(table).score(torch.tensor([0]), torch.tensor([[1, 2]]))
    with pytest.raises(RuntimeError, match="no second derivative"):
        torch.autograd.grad(scores.sum() + table.square().sum(), table, create_graph=True)


def test_products_do_without_pytorchs_private_operator(monkeypatch, request):
    monkeypatch.setattr(torch.ops.mkldnn, "_linear_pointwise", None, raising=False)
    monkeypatch.setattr(dense, "_PREFERS_ONEDNN", True)
    dense._has_onednn_product.cache_clear()
    request.addfinalizer(dense._has_onednn_product.cache_clear)
    inputs, weight = torch.randn(2, 256, 256)
    assert_close(dense.linear(inputs, weight), inputs @ weight.T)


def test_the_record_says_which_path_ran(train):
    ran = train("--json").one["environment"]
    assert ran["path"] == "kernels"
    capability = torch.backends.cpu.get_cpu_capability()
    assert ("avx2" in ran["instructions"].split()) == (capability in ("AVX2", "AVX512"))


def test_with_compilation_off_a_run_is_refused_in_a_line_that_names_the_variable(monkeypatch):
    monkeypatch.setenv("NUMBA_DISABLE_JIT", "1")
    command = "-m negbench train --set epochs=2 --device cpu"
    ran = subprocess.run([sys.executable, *command.split()], capture_output=True, text=True)
    assert ran.returncode == 2 and "Traceback" not in ran.stderr
    assert "NUMBA_DISABLE_JIT" in ran.stderr.splitlines()[-1]
