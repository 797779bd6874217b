"""Searching for better numbers."""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Executor
from typing import Any

from . import _native
from ._battle import Scenario, read_scenario, soldier
from ._loading import Source, load
from ._native import Match, Program
from ._records import Tuned
from ._spread import in_parts, run_all

Judge = Callable[[Program, int], float]
# An opponent's place, and a seed.
Trial = tuple[int, int]
# A score, and what the search is to follow.
Verdict = tuple[float, float]


def tune(
    file: Program | Source,
    judge: Judge | None = None,
    *,
    vs: Source | Iterable[Source] = (),
    scenario: Source | None = None,
    settings: str | Iterable[str] = (),
    tables: str | Iterable[str] = (),
    keep_tests: bool = False,
    seed: int = 0,
    budget: int | None = None,
    executor: Executor | None = None,
) -> Tuned:
    """Searches as `btc tune` does, and writes no file. Unless `settings` or `tables` name any, it tunes every setting that has a range.

    Candidates fight battles against the trees in `vs`. Or else `judge` scores each on a seed, and higher is better.
    An `executor` spreads that work, which never changes the result.
    """
    opponents = [soldier(tree) for tree in _listed(vs)]
    work: Callable[..., list[Verdict]]
    shared: tuple[Any, ...]
    if judge is not None and not opponents and scenario is None:
        program = file if isinstance(file, Program) else load(file)
        work, shared = _score, (judge,)
    elif judge is None and opponents and not isinstance(file, Program):
        program, field = soldier(file), read_scenario(scenario)
        for opponent in opponents:
            Match(program, opponent, field)
        work, shared = _fight, (opponents, field)
        budget = Match.usual_budget(len(opponents)) if budget is None else budget
    else:
        raise TypeError("give either a `judge`, or a soldier's path with `vs` and perhaps a `scenario`")
    recipe = program._recipe

    def judge_all(candidates: list[tuple[str, list[Trial]]]) -> list[Verdict]:
        tasks = [(recipe, text, part, *shared) for text, trials in candidates for part in in_parts(trials)]
        return run_all(work, tasks, executor)

    cases = max(len(opponents), 1)
    return _native.tune(
        program, _listed(settings), _listed(tables), keep_tests, seed, budget, cases, judge_all
    )


def _listed(some: Any) -> list[Any]:
    return [some] if isinstance(some, str) or not isinstance(some, Iterable) else list(some)


def _score(recipe: Any, text: str, trials: Sequence[Trial], judge: Judge) -> list[Verdict]:
    candidate = Program._from_recipe(recipe, text)
    scores = (float(judge(candidate, seed)) for _, seed in trials)
    return [(score, score) for score in scores]


def _fight(
    recipe: Any, text: str, trials: Sequence[Trial], opponents: list[Program], field: Scenario
) -> list[Verdict]:
    candidate = Program._from_recipe(recipe, text)
    matches = {case: Match(candidate, opponents[case], field) for case in {case for case, _ in trials}}
    return [matches[case].verdict(seed) for case, seed in trials]
