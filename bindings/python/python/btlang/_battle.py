"""The bundled battle."""

import os
from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ._loading import Source, make
from ._native import Match, Program, bundled_soldier, wilson
from ._spread import in_parts, run_all

# A file's path and its bytes, since a worker may not have the file.
Scenario = tuple[str, bytes] | None


@dataclass(frozen=True)
class Battles:
    """`wins` are the first team's and the second's, and `interval` is the 95% interval of the first's chance to win.

    `rows` has one for each battle, with the columns of `btc run --format csv`.
    """

    wins: tuple[int, int]
    draws: int
    interval: tuple[float, float]
    rows: list[dict[str, Any]] = field(repr=False)


def battle(
    tree: Source,
    vs: Source | None = None,
    *,
    battles: int = 50,
    seed: int = 0,
    settings: Mapping[str, object] | None = None,
    scenario: Source | None = None,
    executor: Executor | None = None,
) -> Battles:
    """Fights as `btc run` does. A tree is a file, or a bundled soldier such as `"fuzzy"`.

    `settings` are for the first team only. An `executor` spreads the battles, which never changes the result.
    """
    if battles < 1 or not 0 <= seed < 2**64:
        raise ValueError("`battles` must be at least 1, and `seed` a whole number from 0 to 2**64 - 1")
    first, second, field_ = soldier(tree, settings), soldier(vs), read_scenario(scenario)
    # Mistakes show here, and not once for each task.
    Match(first, second, field_)
    tasks = [(first, second, field_, part) for part in in_parts(range(seed, seed + battles))]
    columns = Match.header().strip().split(",")
    rows = [
        dict(zip(columns, map(_cell, it.strip().split(",")), strict=True))
        for it in run_all(_fight, tasks, executor)
    ]
    wins, losses, draws = (sum(row["winner"] == it for row in rows) for it in ("first", "second", "draw"))
    return Battles((wins, losses), draws, wilson(wins, battles), rows)


def soldier(tree: Source | None, settings: Mapping[str, object] | None = None) -> Program:
    path = "<attack-only>" if tree is None else os.fspath(tree)
    text = bundled_soldier(None if tree is None else path)
    reader = None if text is None else {path: text}.get
    return make(path, "", settings=settings, reader=reader, is_soldier=True)


def read_scenario(path: Source | None) -> Scenario:
    if path is None:
        return None
    with Path(path).open("rb") as file:
        # Well past the limit, which is told where it is checked.
        return os.fspath(path), file.read(1 << 24)


def _fight(first: Program, second: Program, scenario: Scenario, seeds: Sequence[int]) -> list[str]:
    match = Match(first, second, scenario)
    return [match.row(seed % 2**64) for seed in seeds]


def _cell(text: str) -> int | float | str:
    if text.isdigit():
        return int(text)
    return text if text in ("first", "second", "draw") else float(text)
