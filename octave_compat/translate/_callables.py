"""An Octave handle as a Python function."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from octave_compat import matlab as ml
from octave_compat.errors import InputError
from octave_compat.translate._modules import module_text
from octave_compat.translate._program import Program
from octave_compat.translate._signatures import handle_node
from octave_compat.values import Handle, Value


@lru_cache(maxsize=256)
def _maker(source: str, captured: tuple[str, ...]) -> Callable[..., Callable[..., Value]]:
    """A function from the captured values to the handle."""
    source = source.strip() if source.lstrip().startswith("@") else f"@{source.strip()}"
    handle_node(source)
    text = f"function handle__ = make__({', '.join(captured)})\nhandle__ = {source};"
    program = Program({"make__.m": text}, {}, {}, ["make__.m"])
    program.settle()
    (file,) = program.sources
    if file.refusal:
        raise InputError(f"The handle `{source}` cannot be turned into Python: {file.refusal.reason}.")
    namespace: dict[str, Value] = {}
    exec(module_text(program, file), namespace)
    return namespace["make__"]


def callable_for(handle: Handle) -> Callable[..., Value]:
    captured = [callable_for(item) if isinstance(item, Handle) else item for item in handle.captured.values()]
    translated = _maker(handle.source, tuple(handle.captured))(*captured)

    def function(*arguments: Value) -> Value:
        flat = [isinstance(item, np.ndarray | list) and np.ndim(item) == 1 for item in arguments]
        columns = [ml.as_value(item) for item in arguments]
        if not any(flat):
            return translated(*columns)
        try:
            result = translated(*columns)
        except ml.MatlabError:
            result = translated(
                *(
                    ml.transpose(item) if is_flat else item
                    for item, is_flat in zip(columns, flat, strict=True)
                )
            )
        is_vector = isinstance(result, np.ndarray) and result.ndim == 2 and min(result.shape) <= 1
        is_single = isinstance(result, np.number | np.bool_) and all(np.size(item) == 1 for item in arguments)
        return np.ravel(result) if is_vector or is_single else result

    return function
