"""From a function's annotations to the description of a leaf."""

import functools
import inspect
import typing
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any

from ._native import Out, Run, Type
from ._types import element_of, literal, type_of, type_of_state, without_none

Function = Callable[..., Any]
_EMPTY = inspect.Parameter.empty


@dataclass
class Call:
    """How one function is called. A slot is the place of a `.bt` parameter, or `None` for the `Run`."""

    function: int
    slots: list[int | None] = field(default_factory=list)


@dataclass
class Described:
    """What `NativeHost.add` takes."""

    kind: str
    name: str
    doc: str
    call: Call
    hook: Call | None = None
    headings: list[str] = field(default_factory=list)
    options: str = ""
    # Each with whether it is `out`, and whether it may be `None`.
    parameters: list[tuple[Type, bool, bool]] = field(default_factory=list)
    # An input's result, or an action's state.
    own: Type | None = None
    # Of a batch leaf: its contexts, each slot, and an input's results.
    are_arrays: list[bool] = field(default_factory=list)

    @property
    def heading(self) -> str:
        return f"{self.name}({', '.join(self.headings)}){self.options}"

    def types(self) -> list[Type]:
        """Those that trees see."""
        result = [self.own] if self.own and self.kind in ("input", "list", "batch_input") else []
        return [type_ for type_, _, _ in self.parameters] + result


@contextmanager
def _about(what: str) -> Iterator[None]:
    try:
        yield
    except TypeError as error:
        raise TypeError(f"{what}: {error}") from None


def innermost(function: Function) -> Function:
    """What is under its decorators and its `partial`, or an object's `__call__`."""
    inner: Function = inspect.unwrap(function)
    if isinstance(inner, functools.partial):
        return innermost(inner.func)
    return inner if inspect.isroutine(inner) else innermost(type(inner).__call__)


def _resolved(function: Function, annotation: Any) -> Any:
    """One at a time, so that the context's may name a class that is yet to come."""
    if annotation is _EMPTY:
        raise TypeError("it needs an annotation, which gives its type")
    inner = innermost(function)
    names = dict(getattr(inner, "__globals__", {}))
    for index, cell in enumerate(getattr(inner, "__closure__", None) or ()):
        # It may be assigned only later.
        with suppress(ValueError):
            names[inner.__code__.co_freevars[index]] = cell.cell_contents
    holder = type("Holder", (), {"__annotations__": {"it": annotation}})
    try:
        return typing.get_type_hints(holder, names, include_extras=True)["it"]
    except NameError as error:
        raise TypeError(
            f"{error} where the function is; define its type before it, at the top of the module"
        ) from None


def _parameters(function: Function, has_context: bool) -> list[inspect.Parameter]:
    bound = function.keywords if isinstance(function, functools.partial) else {}
    found = [it for it in inspect.signature(function).parameters.values() if it.name not in bound]
    if any(it.kind not in (it.POSITIONAL_ONLY, it.POSITIONAL_OR_KEYWORD) for it in found):
        raise TypeError("its arguments come by place, so it can have no `*`, `**` or keyword-only parameter")
    if has_context and not found:
        raise TypeError("its first parameter is the agent's context")
    return found


def _inside(annotation: Any, wrapper: type) -> tuple[Any, ...] | None:
    """The arguments of an `Out[…]` or a `Run[…]`."""
    return typing.get_args(annotation) if (typing.get_origin(annotation) or annotation) is wrapper else None


def _add_parameter(leaf: Described, parameter: inspect.Parameter, annotation: Any) -> None:
    state, written = _inside(annotation, Run), _inside(annotation, Out)
    if (state is not None or written is not None) and leaf.kind not in (
        "action",
        "batch_action",
        "generator",
    ):
        raise TypeError("only an action takes a `Run` or an `Out`")
    if state is not None and (leaf.kind == "generator" or None in leaf.call.slots):
        raise TypeError("a function takes one `Run` at most, and a generator has its own state")
    if written == ():
        raise TypeError("an `Out` names its type, as `Out[int]` does")
    annotation, is_array = (state or written or (annotation,))[0], False
    has_state = state is not None and state not in ((), (None,), (type(None),))
    if leaf.kind.startswith("batch") and (state is None or has_state):
        annotation, is_array = element_of(annotation)
    leaf.are_arrays.append(is_array)
    if state is not None:
        leaf.call.slots.append(None)
        leaf.own = type_of_state(annotation) if has_state else None
        return

    annotation, may_be_none = without_none(annotation)
    type_ = _column_type(annotation, is_array)
    may_be_none = may_be_none or (parameter.default is None and not is_array and written is None)
    if may_be_none and not type_.has_none and (written or leaf.kind == "event"):
        raise TypeError(f"a `{type_.name}` always has a value there")
    leaf.call.slots.append(len(leaf.parameters))
    leaf.parameters.append((type_, written is not None, may_be_none))
    default = parameter.default
    if type_.name == "duration" and isinstance(default, int | float):
        default = timedelta(seconds=default)
    leaf.headings.append(
        parameter.name + ("" if default is _EMPTY else f" = {'_' if written else literal(default)}")
    )


def _column_type(annotation: Any, is_array: bool) -> Type:
    type_ = type_of(annotation)
    if is_array and type_.name not in ("bool", "int", "float", "duration"):
        raise TypeError(f"an array holds numbers, bools or durations, so take a `list` of `{type_.name}`")
    return type_


def describe(kind: str, function: Function, name: str, doc: str, place: int) -> Described:
    leaf = Described(kind, name, doc, Call(place))
    with _about(f"`{name}`"):
        parameters = _parameters(function, has_context=kind != "event")
        if kind.startswith("batch"):
            contexts = parameters[0].annotation
            with _about("its contexts"):
                leaf.are_arrays.append(contexts is not _EMPTY and _is_array(function, contexts))
        for parameter in parameters[kind != "event" :]:
            with _about(f"`{parameter.name}`"):
                _add_parameter(leaf, parameter, _resolved(function, parameter.annotation))
        if kind in ("input", "batch_input"):
            with _about("its result"):
                _add_result(leaf, _resolved(function, inspect.signature(function).return_annotation))
    return leaf


def _is_array(function: Function, contexts: Any) -> bool:
    if isinstance(contexts, str) and contexts.startswith(("list", "Sequence")):
        return False
    resolved = _resolved(function, contexts)
    return getattr(typing.get_origin(resolved) or resolved, "__name__", None) in ("ndarray", "NDArray")


def _add_result(leaf: Described, annotation: Any) -> None:
    is_array = False
    if without_none(annotation)[1] and typing.get_origin(without_none(annotation)[0]) in (list, Sequence):
        raise TypeError("a list always has a value, so give an empty one")
    if leaf.kind == "batch_input":
        annotation, is_array = element_of(annotation)
        leaf.are_arrays.append(is_array)
    elif typing.get_origin(annotation) not in (None, typing.Annotated) and not without_none(annotation)[1]:
        annotation, leaf.kind = element_of(annotation)[0], "list"
    leaf.own = _column_type(without_none(annotation)[0], is_array)


def describe_hook(leaf: Described, hook: Function, place: int) -> Call:
    """Its parameters are told by their annotations' outsides and their names, since the action has given their types."""
    call, names = Call(place), [heading.split(" ")[0] for heading in leaf.headings]
    outs = {name: index for index, name in enumerate(names) if leaf.parameters[index][1]}
    with _about(f"the halt hook of `{leaf.name}`"):
        if inspect.isgeneratorfunction(hook) or inspect.iscoroutinefunction(hook):
            raise TypeError("it cannot wait; let a slow cleanup do that")
        for parameter in _parameters(hook, has_context=True)[1:]:
            if parameter.name in outs:
                call.slots.append(outs[parameter.name])
            elif (
                parameter.annotation is not _EMPTY
                and _inside(_resolved(hook, parameter.annotation), Run) is not None
            ):
                call.slots.append(None)
            else:
                raise TypeError(f"`{parameter.name}` is no `Run`, and none of the action's `out` parameters")
    return call
