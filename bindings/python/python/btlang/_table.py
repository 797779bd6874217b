"""Rule tables, as functions of numbers or of arrays."""

import math
from typing import TYPE_CHECKING, Any

from ._native import NativeTable, Program, Type

if TYPE_CHECKING:
    from numpy.typing import NDArray


class Table:
    """One of a program's rule tables, from `Program.table`. It takes its arguments by place or by name.

    If any is an array, they are broadcast together and the result is an array. An enum's members are their names.
    With no value, a float is NaN, a `bool` is false, and any other is `None`, or in an array `""` or `NaT`.
    """

    def __init__(self, program: Program, name: str) -> None:
        self._program, self._name = program, name
        self._native = NativeTable(program, name)
        self._parameters = self._native.parameters
        self._result = self._native.result

    def __call__(self, /, *arguments: Any, **named: Any) -> Any:
        if named or len(arguments) != len(self._parameters):
            arguments = self._in_order(arguments, named)
        if all(type(argument) in (float, int, bool, str) for argument in arguments):
            result = self._native.one(arguments)
            return {"float": math.nan, "bool": False}.get(self._result.name) if result is None else result
        return self._of_arrays(arguments)

    def _in_order(self, arguments: tuple[Any, ...], named: dict[str, Any]) -> tuple[Any, ...]:
        names = [name for name, _ in self._parameters]
        if len(arguments) > len(names) or set(named) != set(names[len(arguments) :]):
            raise TypeError(f"give each argument of `{self._name}({', '.join(names)})` once")
        return (*arguments, *(named[name] for name in names[len(arguments) :]))

    def _of_arrays(self, arguments: tuple[Any, ...]) -> Any:
        import numpy as np

        if any(map(np.ma.is_masked, arguments)):
            raise TypeError("a mask would be ignored: fill it in, as with NaN")
        # NumPy would make numbers of an `IntEnum`'s members.
        arrays = [
            np.asarray(it, object if type_.members and not isinstance(it, np.ndarray) else None)
            for it, (_, type_) in zip(arguments, self._parameters, strict=True)
        ]
        numbers = [
            _as_numbers(array, *parameter) for array, parameter in zip(arrays, self._parameters, strict=True)
        ]
        columns = np.broadcast_arrays(*numbers)
        flat = [np.ascontiguousarray(column).reshape(-1) for column in columns]
        results = self._native.many(flat, [array.dtype == np.float32 for array in arrays])
        shaped = _as_results(results, self._result).reshape(columns[0].shape)
        if shaped.ndim:
            return shaped
        if self._result.name == "duration":
            return shaped.astype("timedelta64[us]").item()
        return shaped.item() or None if self._result.members else shaped.item()

    def __reduce__(self) -> tuple[Any, ...]:
        return Table, (self._program, self._name)

    def __repr__(self) -> str:
        parameters = ", ".join(f"{name}: {type_.name}" for name, type_ in self._parameters)
        return f"<btlang.Table {self._name}({parameters}) -> {self._result.name}>"

    def _repr_svg_(self) -> str | None:
        return self._program._repr_svg_(self._name)


def _as_numbers(array: "NDArray[Any]", name: str, type_: Type) -> "NDArray[Any]":
    import numpy as np

    if type_.members:
        members = [member.lower() for member in type_.members]
        given, places = np.unique(
            [str(getattr(it, "name", it)) for it in array.flat] if array.dtype == object else array,
            return_inverse=True,
        )
        for unknown in (it for it in given.tolist() if str(it).lower() not in members):
            raise ValueError(f"`{name}`: {unknown!r} is no member of `{type_.name}`")
        return np.array([members.index(it.lower()) for it in given.tolist()], float)[places].reshape(
            array.shape
        )
    if array.size and array.dtype.kind not in ("b" if type_.name == "bool" else "fiu"):
        raise TypeError(f"`{name}`: an array of `{array.dtype}` is none of `{type_.name}`")
    return array.astype(np.float64, copy=False)


def _as_results(results: "NDArray[Any]", type_: Type) -> "NDArray[Any]":
    import numpy as np

    if type_.members:
        names: NDArray[Any] = np.array([*type_.members, ""])
        places: NDArray[np.intp] = np.nan_to_num(results, nan=-1).astype(np.intp)
        return names[places]
    if type_.name == "duration":
        return results.astype("timedelta64[ns]")
    return np.equal(results, 1) if type_.name == "bool" else results
