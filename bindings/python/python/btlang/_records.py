"""The plain values, exceptions and warnings that the package gives."""

import enum
import warnings
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any


class Status(enum.IntEnum):
    """An action's answer, or a tree's. They are numbers, so that a batch action can give an array of them."""

    FAILURE = 0
    SUCCESS = 1
    RUNNING = 2

    def __str__(self) -> str:
        return self.name.lower()


class Sent(enum.Enum):
    """What came of sending an event. It is ignored if the entry tree never takes or tests it."""

    QUEUED = enum.auto()
    DROPPED_OLDEST = enum.auto()
    IGNORED = enum.auto()


@dataclass(frozen=True)
class Location:
    """A stretch of a file. Lines and columns count from 1."""

    file: str
    line: int
    column: int
    end_line: int
    end_column: int


@dataclass(frozen=True)
class Diagnostic:
    """An error or a warning. Its `code` is as the manual lists it."""

    code: str
    is_error: bool
    message: str
    help: str | None
    location: Location
    text: str = field(repr=False)

    def __str__(self) -> str:
        return self.text


class ProgramError(Exception):
    """A program has mistakes, or does not match the host. `files` are those that a load has read or looked for."""

    def __init__(self, message: str, diagnostics: list[Diagnostic], files: list[Path]) -> None:
        super().__init__(message, diagnostics, files)
        self.diagnostics = diagnostics
        self.files = files

    def __str__(self) -> str:
        return str(self.args[0])


@dataclass(frozen=True)
class Drawing:
    """A picture, which a notebook shows."""

    svg: str = field(repr=False)

    def _repr_svg_(self) -> str:
        return self.svg


@dataclass(frozen=True)
class Node:
    """The `name` is an action's or a tree's, and the `text` is the node's first line."""

    kind: str
    name: str | None
    label: str | None
    text: str
    location: Location
    is_stopping: bool
    is_held_back: bool


@dataclass(frozen=True)
class DroppedAction:
    """One that was running when its agent was saved, and is not resumed. `state` is its `Run`'s bytes, and then zeros."""

    name: str
    state: bytes


@dataclass(frozen=True)
class CleanupAction:
    """A call that a cleanup would have made. An argument that is not known is `...`."""

    name: str
    arguments: tuple[Any, ...]
    text: str


@dataclass(frozen=True)
class Report:
    """What a reload or a restore could not carry over. It is false if that is nothing.

    The last four come only of a restore. See to its `dropped_actions`, and then its `cleanup_actions`.
    """

    restarted: int
    hurried_cleanups: int
    dropped_variables: list[str]
    dropped_locals: list[str]
    dropped_cooldowns: list[str]
    dropped_memories: list[str]
    dropped_events: list[str]
    dropped_actions: list[DroppedAction] = field(default_factory=list)
    cleanup_actions: list[CleanupAction] = field(default_factory=list)
    skipped_assignments: list[str] = field(default_factory=list)
    lost_cleanups: int = 0

    def __bool__(self) -> bool:
        return any(getattr(self, part.name) for part in fields(self))


class RestoreWarning(UserWarning):
    """An agent that was unpickled or copied has lost something, as a running generator."""

    report: Report


def warn_of_losses(report: Report) -> None:
    if not report:
        return
    actions = ", ".join(f"`{action.name}`" for action in report.dropped_actions)
    warning = RestoreWarning(
        f"a generator cannot be pickled or copied, so what was running starts afresh: {actions}"
        if actions
        else f"the agent could not be carried over whole: {report}"
    )
    warning.report = report
    warnings.warn(warning, stacklevel=2)


@dataclass(frozen=True)
class Measure:
    """A mean, with its 95% interval."""

    value: float
    interval: tuple[float, float]


@dataclass(frozen=True)
class Change:
    """One number or outcome that a search has changed, as it is written."""

    name: str
    line: int
    column: int
    before: str
    after: str


@dataclass(frozen=True)
class Tuned:
    """`text` is the file with the `changes` in it if it `has_clear_gain`, and otherwise as it was.

    `before`, `after` and `gain` are measured on `seeds`, which the search never saw.
    """

    text: str = field(repr=False)
    changes: list[Change]
    before: Measure
    after: Measure
    gain: Measure
    has_clear_gain: bool
    seeds: range
    broken_tests: list[str]
