"""A second device that computes on the CPU, and is as strict as a GPU about what may meet.

    with EmulatedGpu() as gpu:
        ...                 # anything, with gpu.device
        gpu.waits           # each host synchronisation, by operation and line
        gpu.operations      # each operation on the device, by name

Its tensors carry PyTorch's device type "lazy", so `is_cpu` is false for them, kernels cannot read
them, and autograd checks where each gradient lies. It cannot show what CUDA alone does: missing
dtypes, atomic sums, streams and memory.
"""

import sys
from collections import Counter
from contextlib import ExitStack
from pathlib import Path
from unittest.mock import patch

import torch
from torch.utils._python_dispatch import TorchDispatchMode

DEVICE, HOST = torch.device("lazy", 0), torch.device("cpu")
_TORCH = str(Path(torch.__file__).parent)
_READS_BACK = {torch.Tag.data_dependent_output, torch.Tag.dynamic_output_shape}
_ALSO_READ_BACK = {"_linalg_check_errors", "_linalg_eigh", "_linalg_svd", "histc"}
_INDEXING = {"index", "index_put", "index_put_", "_index_put_impl_"}


class OnDevice(torch.Tensor):
    __torch_function__ = torch._C._disabled_torch_function_impl

    def __new__(cls, values):
        layout = values.shape, values.stride(), values.storage_offset()
        tensor = cls._make_wrapper_subclass(cls, *layout, dtype=values.dtype, device=DEVICE)
        tensor.held = values
        return tensor

    @classmethod
    def __torch_dispatch__(cls, *_):
        raise RuntimeError("this tensor has outlived its emulated GPU")

    # With these two, Module.to keeps each parameter's identity, as it does for CUDA.
    def __tensor_flatten__(self):
        return ["held"], None

    @staticmethod
    def __tensor_unflatten__(inner, *_):
        return OnDevice(inner["held"])

    @property
    def data(self):
        return super().data

    @data.setter
    def data(self, other):
        torch.Tensor.data.__set__(self, other)
        self.held = other.held

    def __setitem__(self, index, value):
        """For CUDA alone, PyTorch leaves a number on the host, from where it may need a copy."""
        if isinstance(value, int | float):
            value = torch.tensor(value, dtype=self.dtype)
        super().__setitem__(index, value)

    def numpy(self, *, force=False):
        if not force:
            raise TypeError("can't convert a device tensor to numpy. Use Tensor.cpu() first.")
        return self.detach().cpu().numpy()

    def tolist(self):
        return self.cpu().tolist()

    def __repr__(self):
        return f"OnDevice({self.held})"


class _Generator(torch.Generator):
    on_device = {}  # by address, since operations are handed another Python object

    def __new__(cls, device=HOST):
        generator = super().__new__(cls)
        if torch.device(device) != HOST:
            cls.on_device[generator._cdata] = generator
        return generator

    def __init__(self, device=HOST):
        pass

    @property
    def device(self):
        return DEVICE if self._cdata in self.on_device else HOST


class EmulatedGpu(TorchDispatchMode):
    device = DEVICE

    def __init__(self):
        super().__init__()
        self.waits, self.operations = Counter(), Counter()

    def reset(self):
        self.waits.clear()
        self.operations.clear()

    def __enter__(self):
        self.undo = undo = ExitStack()
        undo.enter_context(patch("torch.Generator", _Generator))
        undo.callback(_Generator.on_device.clear)
        undo.enter_context(patch("torch.optim.adam._device_dtype_check_for_fused"))
        undo.enter_context(patch("torch.utils.checkpoint._infer_device_type", lambda *_: "cpu"))
        undo.enter_context(torch.autograd.set_multithreading_enabled(False))
        # Otherwise torch.tensor(..., device=...) copies where no mode can see it.
        undo.callback(torch._C._set_only_lift_cpu_tensors, torch._C._only_lift_cpu_tensors())
        torch._C._set_only_lift_cpu_tensors(True)
        return super().__enter__()

    def __exit__(self, *error):
        super().__exit__(*error)
        self.undo.close()

    def __torch_dispatch__(self, operation, types, arguments=(), keywords=None):
        keywords, name = dict(keywords or {}), operation.overloadpacket.__name__
        given = list(_leaves([*arguments, *keywords.values()]))
        wrappers = {id(each.held): each for each in given if isinstance(each, OnDevice)}
        there = (keywords.get("device") or (DEVICE if wrappers else HOST)) != HOST
        for generator in (each for each in given if isinstance(each, torch._C.Generator)):
            if (generator._cdata in _Generator.on_device) != there:
                raise RuntimeError(f"{name} got a generator of another device")
        if not (there or wrappers):
            return operation(*arguments, **keywords)

        _check_devices(operation, name, arguments, keywords, given)
        self.operations[name] += not operation.is_view
        if _waits(operation, name, arguments, keywords):
            self.waits[f"{name} at {_caller()}"] += 1
        if "device" in keywords:
            keywords["device"] = HOST
        held = {key: _mapped(_held, value) for key, value in keywords.items()}
        result = operation(*_mapped(_held, arguments), **held)
        if not operation._schema.is_mutable:
            return _mapped(OnDevice, result) if there else result
        return _mapped(lambda values: _changed(wrappers.get(id(values)), values), result)


def _check_devices(operation, name, arguments, keywords, given):
    """A GPU takes from the host only copies, indices, and single numbers where they broadcast."""
    if name in ("_to_copy", "copy_") or (name.endswith("_like") and "device" in keywords):
        return
    if name in _INDEXING:
        given = [arguments[0], *(values for values in arguments[2:3] if values.ndim)]
    elif torch.Tag.pointwise in operation.tags or name in ("fill_", "masked_fill_", "index_fill_"):
        written = given[0] if operation._schema.is_mutable else None
        given = [t for t in given if not _on_host(t) or t.ndim or t is written]
    if any(map(_on_host, given)):
        raise RuntimeError(f"{name} expected all tensors to be on the same device")


def _waits(operation, name, arguments, keywords):
    """As torch.cuda.set_sync_debug_mode counts: values or shapes read back, and plain copies."""
    if name == "_to_copy":
        source = arguments[0].device
        return keywords.get("device", source).type != source.type
    if name == "copy_":
        return _on_host(arguments[0]) != _on_host(arguments[1])
    if name in _INDEXING:
        indices = [index for index in arguments[1] if index is not None]
        from_host = any(map(_on_host, [*indices, *arguments[2:3]]))
        masks = [index for index in indices if index.dtype == torch.bool]
        fills = name != "index" and len(masks) == len(indices) == 1 and _on_host(arguments[2])
        return _on_host(masks[0]) if fills else from_host or bool(masks)
    if name == "repeat_interleave":
        return keywords.get("output_size") is None
    return name in _ALSO_READ_BACK or not _READS_BACK.isdisjoint(operation.tags)


def _on_host(value):
    return isinstance(value, torch.Tensor) and not isinstance(value, OnDevice)


def _held(tensor):
    return tensor.held if isinstance(tensor, OnDevice) else tensor


def _changed(wrapper, values):
    """The wrapper of values that were written in place, which may have given them a new shape."""
    if wrapper is None:
        return values
    if (wrapper.shape, wrapper.stride()) != (values.shape, values.stride()):
        with torch._C._DisableTorchDispatch():
            wrapper.data = OnDevice(values)
    return wrapper


def _leaves(values):
    for value in values:
        yield from _leaves(value) if isinstance(value, list | tuple) else [value]


def _mapped(change, value):
    if isinstance(value, list | tuple):
        return type(value)([_mapped(change, each) for each in value])
    return change(value) if isinstance(value, torch.Tensor) else value


def _caller():
    frame = sys._getframe()
    while frame.f_code.co_filename.startswith((_TORCH, __file__)):
        frame = frame.f_back
    return f"{Path(frame.f_code.co_filename).name}:{frame.f_lineno}"
