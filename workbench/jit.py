"""How this package compiles with Numba: one set of options, and a cache that can't go stale.

Numba can't see through `lazy import`, so no module that says `from workbench.jit import` may use it.
"""

import functools
import hashlib
import inspect
import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, cast

import numba
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic, overload, overload_method, register_jitable
from platformdirs import user_cache_path

# Kernels never allocate, so they need no reference counts, which would cost more than their arithmetic.
_OPTIONS = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
_INLINED = _OPTIONS | {"forceinline": True}
# Unless told, a callee inherits `forceinline`, and a copy of each loop at each call takes a minute to compile.
_VECTORIZED = _OPTIONS | {"forceinline": False, "fastmath": {"reassoc"}}
_exposed: set[str] = set()
_PACKAGE = Path(__file__).parent
_SHARED = _PACKAGE / "cobweb" / "statistics.py"  # it has no kernel, but kernels read its types and constants


@functools.cache
def cache_folder() -> Path | None:
    """A folder named after the source of every kernel: Numba itself misses edits to a callee's file."""
    sources = {path: path.read_bytes() for path in sorted(_PACKAGE.rglob("*.py"))}
    compiled = (text for path, text in sources.items() if path == _SHARED or b"workbench.jit import" in text)
    digest = hashlib.sha256(b"".join(compiled))
    folder = Path(numba.config.CACHE_DIR or user_cache_path("cobweb-workbench")) / digest.hexdigest()[:16]
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    return folder if os.access(folder, os.W_OK) else None


def kernel[F: Callable[..., Any]](function: F) -> F:
    """Compile a function that Python calls. It releases the GIL and is cached between runs."""
    folder, usual = cache_folder(), numba.config.CACHE_DIR
    numba.config.CACHE_DIR = str(folder)  # read once, as the function is decorated
    try:
        compiled = numba.njit(cache=folder is not None, nogil=True, **_OPTIONS)(function)
    finally:
        numba.config.CACHE_DIR = usual
    if cache := getattr(compiled, "_cache", None):
        # A home folder that is over its quota should cost a compilation, not the run.
        cache._guard_against_spurious_io_errors = functools.partial(suppress, OSError)
    return cast(F, compiled)


def inlined[F: Callable[..., Any]](function: F) -> F:
    """Let kernels call a function. Called from Python, it stays plain Python."""
    return cast(F, register_jitable(**_INLINED)(function))


def vectorized[F: Callable[..., Any]](function: F) -> F:
    """Let kernels call a loop over attributes, which may add in any order and so use vector instructions."""
    return cast(F, register_jitable(**_VECTORIZED)(function))


def compiled_methods[T: type](cls: T) -> T:
    """Let kernels call the methods of a NamedTuple class. The class is resolved at compile time.

    Methods of one name must have the same signature in every class. Static and class methods are left
    to Python.
    """
    for name, method in vars(cls).items():
        if inspect.isfunction(method) and not name.startswith("_") and name not in _exposed:
            _exposed.add(name)
            _expose(method)
    return cls


def _expose(method: Callable[..., Any]) -> None:
    @functools.wraps(method)
    def choose(self: Any, *arguments: Any) -> Any:
        return getattr(self.instance_class, method.__name__, None)

    overload_method(numba.types.BaseNamedTuple, method.__name__, jit_options=_INLINED, strict=False)(choose)


def _touch(rows: Any, offset: int) -> None:
    """Start loading the cache line at a byte offset into an array. Only compiled code does anything."""


@intrinsic  # type: ignore[untyped-decorator]
def _llvm_prefetch(_: Any, rows: Any, offset: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        data = context.make_array(rows)(context, builder, arguments[0]).data
        address = builder.gep(builder.bitcast(data, cgutils.voidptr_t), [arguments[1]])
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        read, keep, is_data = map(cgutils.int32_t, (0, 3, 1))
        builder.call(function, [address, read, keep, is_data])

    return numba.void(rows, numba.int64), generate


overload(_touch, jit_options=_INLINED)(lambda rows, offset: lambda rows, offset: _llvm_prefetch(rows, offset))


@inlined
def prefetch(rows: Any, row: int, items: int) -> None:
    """Start loading the first items of a row. A large tree waits for memory longer than it computes."""
    for offset in range(0, min(items * rows.itemsize + 63, 512), 64):
        _touch(rows, row * rows.strides[0] + offset)
