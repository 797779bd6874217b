"""What the native module leaves to NumPy."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def column(values: Any, dtype: str, count: int) -> NDArray[Any]:
    """So many of that type, from an array, a list or one value for all. Durations are given as nanoseconds."""
    if np.ma.is_masked(values):
        raise TypeError("a mask would be ignored: for no value, give a `list` with `None` in it")
    array = np.asarray(values)
    is_duration = dtype.startswith("timedelta")
    if not np.can_cast(array.dtype, dtype, "same_kind") or (is_duration and array.dtype.kind != "m"):
        raise TypeError(f"an array of `{array.dtype}` is none of `{dtype}`")
    if array.shape not in ((), (count,)):
        raise ValueError(f"an array of shape {array.shape} has not one value for each of {count} agents")
    if array.dtype == np.uint64 and dtype == "int64" and array.max() > np.iinfo(np.int64).max:
        raise OverflowError(f"{array.max()} does not fit `int`")
    whole = np.full(count, array, dtype)
    return whole.view(np.int64) if is_duration else whole
