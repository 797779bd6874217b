"""Runs tasks here, or through an executor."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor
from typing import Any, TypeVar

T = TypeVar("T")

# Enough to be worth sending, and few enough to keep many workers busy.
_TRIALS_IN_A_TASK = 25


def in_parts(items: Sequence[T]) -> Iterator[Sequence[T]]:
    return (items[start : start + _TRIALS_IN_A_TASK] for start in range(0, len(items), _TRIALS_IN_A_TASK))


def run_all(work: Callable[..., list[T]], tasks: list[tuple[Any, ...]], executor: Executor | None) -> list[T]:
    """Their results, joined in the order of the tasks."""
    if executor is None:
        return [result for task in tasks for result in work(*task)]
    futures = [executor.submit(work, *task) for task in tasks]
    try:
        return [result for future in futures for result in future.result()]
    except BaseException:
        for future in futures:
            future.cancel()
        raise
