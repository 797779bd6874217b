"""Behavior trees and fuzzy rule tables, checked before they run."""

from importlib.metadata import version

from ._battle import Battles, battle
from ._host import Host
from ._loading import load, parse
from ._native import Agent, Behavior, Crowd, Out, Program, Run, Watcher
from ._records import (
    Change,
    CleanupAction,
    Diagnostic,
    Drawing,
    DroppedAction,
    Location,
    Measure,
    Node,
    ProgramError,
    Report,
    RestoreWarning,
    Sent,
    Status,
    Tuned,
)
from ._table import Table
from ._tuning import tune
from ._types import Float32, Int8, Int16, Int32, UInt8, UInt16, UInt32

__version__ = version("btlang")

__all__ = [
    "Agent",
    "Battles",
    "Behavior",
    "Change",
    "CleanupAction",
    "Crowd",
    "Diagnostic",
    "Drawing",
    "DroppedAction",
    "Float32",
    "Host",
    "Int8",
    "Int16",
    "Int32",
    "Location",
    "Measure",
    "Node",
    "Out",
    "Program",
    "ProgramError",
    "Report",
    "RestoreWarning",
    "Run",
    "Sent",
    "Status",
    "Table",
    "Tuned",
    "UInt8",
    "UInt16",
    "UInt32",
    "Watcher",
    "battle",
    "load",
    "parse",
    "tune",
]
