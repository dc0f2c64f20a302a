"""Recognising that memory ran out, which each library reports in its own way."""

import re

from arnet.core.errors import option

_HOST = re.compile(
    r"DefaultCPUAllocator|std::bad_alloc|MemoryError|Cannot allocate memory"
    r"|Insufficient memory|Failed to allocate memory",  # OpenCV's and ONNX Runtime's
)
_SHARED = re.compile(r"unable to (allocate shared memory|write to file </torch_)|killed by signal: Bus error")
_KILLED_WORKER = re.compile(r"DataLoader worker .* (killed by signal: Killed|exited unexpectedly$)")
_GPU = re.compile(r"(CUDA|MPS backend|CUDA error:) out of memory")


def memory_shortage(error: BaseException, has_loader_flags: bool) -> str | None:
    """One line for an error that means a lack of memory, and None for any other.

    Args:
        error: As a library raised it, here or in a loader's worker.
        has_loader_flags: Whether the command takes ``--data.batch_size`` and ``--data.num_workers``.
    """
    text = str(error)
    if text.endswith("exited unexpectedly") and "killed by signal" in str(error.__cause__):
        text = str(error.__cause__)
    lower = f"lower {option('data.batch_size')} or {option('data.num_workers')}, or " if has_loader_flags else ""
    if _GPU.search(text):
        return "The GPU ran out of memory."
    if _SHARED.search(text):
        return f"Shared memory ran out: {lower}enlarge /dev/shm (in Docker, with `--shm-size`)."
    if _KILLED_WORKER.search(text):
        return f"A loader's worker was killed, most likely because memory ran out: {lower}give the job more memory."
    if isinstance(error, MemoryError) or _HOST.search(text):
        return f"The machine ran out of memory: {lower}give the job more memory."
    return None
