"""The leaves and events that a program offers to trees."""

import functools
import inspect
import pickle
import sys
from collections.abc import Callable, Coroutine, Generator
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import Any, TypeVar, overload

from ._loading import Source, load
from ._native import Agent, Behavior, NativeHost, Program, Type
from ._signature import Described, Function, describe, describe_hook, innermost
from ._types import literal

F = TypeVar("F", bound=Function)


@dataclass(frozen=True)
class _Entry:
    """What a decorator was given. A host pickles as these."""

    kind: str
    function: Function
    name: str | None
    on_halt: Function | None = None
    options: str = ""


class Host:
    """Register each leaf with a decorator, which gives the function back as it is.

    A leaf takes its agent's context, and then its `.bt` parameters, whose annotations give their types.
    Its name, its defaults and its docstring go into the declarations.
    """

    def __init__(self) -> None:
        self._native = NativeHost()
        self._entries: list[_Entry] = []
        self._functions: list[Function] = []
        self._types: dict[str, Type] = {}

    @overload
    def action(self, function: F, /, *, name: str | None = None, on_halt: Function | None = None) -> F: ...
    @overload
    def action(self, /, *, name: str | None = None, on_halt: Function | None = None) -> Callable[[F], F]: ...
    def action(
        self, function: Any = None, /, *, name: str | None = None, on_halt: Function | None = None
    ) -> Any:
        """It returns a `Status`, a `bool`, or `None` for success. `on_halt` is called if it was running and is not resumed.

        A generator or an `async def` runs until it returns, and a halt closes or cancels it.
        """
        return self._decorate(function, lambda it: _Entry("action", it, name, on_halt))

    @overload
    def input(self, function: F, /, *, name: str | None = None) -> F: ...
    @overload
    def input(self, /, *, name: str | None = None) -> Callable[[F], F]: ...
    def input(self, function: Any = None, /, *, name: str | None = None) -> Any:
        """An input, a condition or a list, by its result. It may be called any number of times in a tick."""
        return self._decorate(function, lambda it: _Entry("input", it, name))

    @overload
    def batch_action(
        self, function: F, /, *, name: str | None = None, on_halt: Function | None = None
    ) -> F: ...
    @overload
    def batch_action(
        self, /, *, name: str | None = None, on_halt: Function | None = None
    ) -> Callable[[F], F]: ...
    def batch_action(
        self, function: Any = None, /, *, name: str | None = None, on_halt: Function | None = None
    ) -> Any:
        """An action for many agents at once, with an array or a list for each parameter. `on_halt` is for one agent."""
        return self._decorate(function, lambda it: _Entry("batch_action", it, name, on_halt))

    @overload
    def batch_input(self, function: F, /, *, name: str | None = None) -> F: ...
    @overload
    def batch_input(self, /, *, name: str | None = None) -> Callable[[F], F]: ...
    def batch_input(self, function: Any = None, /, *, name: str | None = None) -> Any:
        """An input for many agents at once, which gives an array or a list."""
        return self._decorate(function, lambda it: _Entry("batch_input", it, name))

    @overload
    def event(
        self,
        function: F,
        /,
        *,
        name: str | None = None,
        keep: int | None = None,
        lasts: float | timedelta | None = None,
    ) -> F: ...
    @overload
    def event(
        self, /, *, name: str | None = None, keep: int | None = None, lasts: float | timedelta | None = None
    ) -> Callable[[F], F]: ...
    def event(
        self,
        function: Any = None,
        /,
        *,
        name: str | None = None,
        keep: int | None = None,
        lasts: float | timedelta | None = None,
    ) -> Any:
        """An event whose values are the function's parameters. That takes no context, and is never called."""
        options = "" if keep is None else f" keep {literal(keep)}"
        if lasts is not None:
            options += f" for {literal(lasts if isinstance(lasts, timedelta) else timedelta(seconds=lasts))}"
        return self._decorate(function, lambda it: _Entry("event", it, name, options=options))

    def declarations(self) -> str:
        """Its leaves, events and types, as `.bt`. Write that to a file for `btc check` and your editor."""
        return self._native.declarations()

    def link(self, program: Program | Source, entry: str = "main") -> Behavior:
        """Compiles a tree for this host. A path is loaded with the declarations as the module `game`."""
        if not isinstance(program, Program):
            program = load(program, modules={"game": self.declarations()})
        # So that a behavior pickles without the leaves that come after it.
        frozen = _Frozen(tuple(self._entries))
        return Behavior._link(frozen, self._native, tuple(self._functions), self._types, program, entry)

    def __getstate__(self) -> tuple[list[_Entry]]:
        return (self._entries,)

    def __setstate__(self, state: tuple[list[_Entry]]) -> None:
        Host.__init__(self)
        for entry in state[0]:
            self._add(entry)

    def _decorate(self, function: Any, entry: Callable[[Function], _Entry]) -> Any:
        if function is None:
            return lambda it: self._decorate(it, entry)
        if not callable(function):
            raise TypeError(f"{function!r} is no function; to name a leaf, write `name=`")
        self._add(entry(function))
        return function

    def _add(self, entry: _Entry) -> None:
        leaf, functions = _described(entry, len(self._functions))
        self._native.add(leaf)
        self._functions += functions
        self._entries.append(entry)
        for type_ in leaf.types():
            self._types.setdefault(type_.name, type_)


@dataclass(frozen=True)
class _Frozen:
    entries: tuple[_Entry, ...]


def _described(entry: _Entry, place: int) -> tuple[Described, list[Function]]:
    function, name = entry.function, entry.name or getattr(entry.function, "__name__", "")
    if not name.isidentifier():
        raise TypeError(f"{entry.name or function!r} is no name for a leaf; give it one with `name=`")
    layers = (function, innermost(function))
    is_async = any(map(inspect.iscoroutinefunction, layers))
    waits = is_async or any(map(inspect.isgeneratorfunction, layers))
    if any(map(inspect.isasyncgenfunction, layers)) or (waits and entry.kind != "action"):
        raise TypeError(f"`{name}`: only a plain action can be a generator or an `async def`, and not both")
    if waits and entry.on_halt:
        raise TypeError(f"`{name}`: a halt closes or cancels it, so put its hook into a `finally`")
    doc = "" if isinstance(function, functools.partial) else inspect.getdoc(function) or ""
    leaf = describe("generator" if waits else entry.kind, function, name, doc, place)
    leaf.options = entry.options
    if waits:
        # A running one goes on after a reload only if this is the very same.
        shape = [
            (it.split(" ")[0], type_.name, is_out)
            for it, (type_, is_out, _) in zip(leaf.headings, leaf.parameters, strict=True)
        ]
        leaf.own = Type.object("state", sys.intern(repr(shape)), True)
    if entry.on_halt:
        return replace(leaf, hook=describe_hook(leaf, entry.on_halt, place + 1)), [function, entry.on_halt]
    return leaf, [(lambda *arguments: _awaited(function(*arguments))) if is_async else function]


def _awaited(coroutine: Coroutine[Any, Any, Any]) -> Generator[None, None, Any]:
    """In a running event loop it is a task, which ticks only look at. Otherwise each tick runs it to its next wait."""
    import asyncio

    try:
        loop = asyncio.get_running_loop()
    except RuntimeError:
        loop = None
    if loop is None:
        try:
            while True:
                coroutine.send(None)
                yield
        except StopIteration as end:
            return end.value
        finally:
            coroutine.close()
    task = loop.create_task(coroutine)
    try:
        while not task.done():
            yield
    except GeneratorExit:
        if not task.done():
            if not loop.is_closed():
                task.cancel()
            raise
        # It has ended since the last tick, and what it raised must not be lost.
    # Whoever else has cancelled it has not cancelled the caller of the tick.
    return False if task.cancelled() else task.result()


def link(host: _Frozen, program: Program, entry: str) -> Behavior:
    """For `pickle`."""
    if not hasattr(host, "entries"):
        raise pickle.UnpicklingError(
            "a leaf is bound to an object that holds its own agent: pickle that object, "
            "or register the class's function and make the object the agent's context"
        )
    rebuilt = Host.__new__(Host)
    rebuilt.__setstate__((list(host.entries),))
    return rebuilt.link(program, entry)


def blank_agent(behavior: Behavior) -> Agent:
    """For `pickle`."""
    return behavior.spawn()
