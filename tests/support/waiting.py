"""Finding the calls that would make the host wait for a GPU, without one: the meta device stands in for it."""

import traceback

import torch
from torch.overrides import TorchFunctionMode
from torch.utils._pytree import tree_leaves


class Waits(TorchFunctionMode):
    """Collects copies to the device that block. Reading a value back needs no help: on the meta device it raises."""

    def __init__(self):
        super().__init__()
        self.found = []

    def __torch_function__(self, function, types, args=(), kwargs=None):
        result = function(*args, **(kwargs := kwargs or {}))
        if self.blocks(getattr(function, "__name__", ""), args, kwargs, result):
            caller = traceback.extract_stack()[-2]
            self.found.append(f"{caller.filename}:{caller.lineno}: {caller.line}")
        return result

    @staticmethod
    def blocks(name, args, kwargs, result):
        if name in ("__getitem__", "__setitem__"):
            places = args[1] if isinstance(args[1], tuple) else [args[1]]
            return args[0].is_meta and any(isinstance(each, list) or is_on_host(each) for each in places)
        if not (isinstance(result, torch.Tensor) and result.is_meta) or kwargs.get("non_blocking"):
            return False
        if name in ("tensor", "as_tensor", "new_tensor"):
            return not any(getattr(each, "is_meta", False) for each in tree_leaves(args[name == "new_tensor"]))
        return name in ("to", "copy_", "type_as") and args[name == "copy_"].is_cpu


def is_on_host(value):
    return isinstance(value, torch.Tensor) and value.is_cpu and value.ndim > 0
