"""From an annotation to a `.bt` type, and from a value to its text."""

import enum
import math
import numbers
import sys
import types
import typing
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Annotated, Any

from ._native import Type


@dataclass(frozen=True)
class _Held:
    """The number that a value is held in, as NumPy names it."""

    name: str


Float32 = Annotated[float, _Held("float32")]
Int8 = Annotated[int, _Held("int8")]
Int16 = Annotated[int, _Held("int16")]
Int32 = Annotated[int, _Held("int32")]
UInt8 = Annotated[int, _Held("uint8")]
UInt16 = Annotated[int, _Held("uint16")]
UInt32 = Annotated[int, _Held("uint32")]

_NUMBERS: dict[object, str] = {int: "int64", float: "float64"}
_OTHERS: dict[object, str] = {bool: "bool", timedelta: "duration", str: "string"}


def without_none(annotation: Any) -> tuple[Any, bool]:
    """The `T` of `T | None`, and whether it was that."""
    parts = typing.get_args(annotation)
    if typing.get_origin(annotation) in (typing.Union, types.UnionType) and len(parts) == 2:
        for one, other in (parts, parts[::-1]):
            if other is type(None):
                return one, True
    return annotation, False


def _numpy_name(annotation: Any) -> str | None:
    # Whoever has written such an annotation has imported NumPy.
    numpy = sys.modules.get("numpy")
    if not (numpy and isinstance(annotation, type) and issubclass(annotation, numpy.generic)):
        return None
    name: str = numpy.dtype(annotation).name
    return "duration" if name == "timedelta64" else name


def _built_in(annotation: Any) -> str | None:
    if typing.get_origin(annotation) is Annotated:
        inner, *notes = typing.get_args(annotation)
        return next((note.name for note in notes if isinstance(note, _Held)), None) or _built_in(inner)
    return _NUMBERS.get(annotation) or _OTHERS.get(annotation) or _numpy_name(annotation)


def _number(annotation: Any) -> str | None:
    name = _built_in(annotation)
    return None if name in _OTHERS.values() else name


def _structure(named: type) -> Type | None:
    """Of a named tuple whose fields are all one kind of number, if it is small enough."""
    hints = typing.get_type_hints(named, include_extras=True)
    kinds = {_number(hint) for hint in hints.values()}
    number = kinds.pop() if len(kinds) == 1 else None
    return Type.structure(named.__name__, named, number, list(hints)) if number else None


def type_of(annotation: Any) -> Type:
    if name := _built_in(annotation):
        return Type.named(name)
    if typing.get_origin(annotation) is Annotated:
        return type_of(typing.get_args(annotation)[0])
    if isinstance(annotation, typing.NewType):
        number = _number(annotation.__supertype__)
        small = Type.structure(annotation.__name__, None, number, []) if number else None
        return small or Type.object(annotation.__name__, _class_of(annotation.__supertype__), False)
    if typing.get_origin(annotation) or annotation in (list, tuple, dict, set, type(None)):
        raise TypeError(f"a tree has no name for {annotation!r}: give it one with a class or a `NewType`")
    named = _class_of(annotation)
    if issubclass(named, enum.Enum):
        return Type.enumeration(named.__name__, [member.name for member in named], list(named))
    small = _structure(named) if issubclass(named, tuple) and hasattr(named, "_fields") else None
    return small or Type.object(named.__name__, named, False)


def type_of_state(annotation: Any) -> Type:
    """An action's state needs no name, so it can also be such as a `list[int]`."""
    origin = typing.get_origin(annotation) or annotation
    if origin is not Annotated and (origin is not annotation or origin in (list, dict, set)):
        return Type.object("state", _class_of(annotation), False)
    type_ = type_of(annotation)
    if type_.name in ("bool", "duration", "string") or type_.members:
        raise TypeError(f"a `Run` holds a number or an object, so put the `{type_.name}` into a dataclass")
    return type_


def _class_of(annotation: Any) -> type:
    found = typing.get_origin(annotation) or annotation
    if not isinstance(found, type) or found in (Any, types.UnionType, typing.Union):
        raise TypeError(f"a tree has no type for {annotation!r}")
    try:
        isinstance(None, found)
    except TypeError:
        raise TypeError(
            f"`isinstance` cannot tell a `{found.__name__}`: use a class, or a `NewType` of one"
        ) from None
    return found


def element_of(annotation: Any) -> tuple[Any, bool]:
    """What a sequence or an array holds, and whether it is an array."""
    origin, parts = typing.get_origin(annotation), typing.get_args(annotation)
    if getattr(origin, "__name__", None) == "NDArray":
        return parts[0], True
    if getattr(origin, "__name__", None) == "ndarray" and len(parts) == 2 and typing.get_args(parts[1]):
        return typing.get_args(parts[1])[0], True
    if isinstance(origin, type) and issubclass(origin, Sequence) and parts[1:] in ((), (...,)) and parts:
        return parts[0], False
    raise TypeError(f"{annotation!r} is no `list[T]`, `Sequence[T]` or `NDArray[T]`")


def literal(value: object) -> str:
    """As `.bt` writes it."""
    if value is None:
        return "none"
    if isinstance(value, enum.Enum):
        return Type.name_of_member(value.name)
    if isinstance(value, bool) or _numpy_name(type(value)) == "bool":
        return "true" if value else "false"
    if isinstance(value, timedelta):
        seconds, rest = divmod(abs(value), timedelta(seconds=1))
        fraction = f".{rest.microseconds:06}".rstrip("0").rstrip(".")
        return f"{'-' if value < timedelta() else ''}{seconds}{fraction}s"
    if isinstance(value, numbers.Integral) and _numpy_name(type(value)) != "duration":
        return str(value)
    if isinstance(value, numbers.Real) and _numpy_name(type(value)) != "duration" and math.isfinite(value):
        return str(value) if _numpy_name(type(value)) else repr(float(value))
    if isinstance(value, str):
        escapes = {"\\": "\\\\", '"': '\\"', "\n": "\\n", "\t": "\\t"}
        return '"' + value.translate(str.maketrans(escapes)) + '"'
    raise TypeError(f"a tree cannot write {value!r}")
