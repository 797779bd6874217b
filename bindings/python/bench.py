"""The guard beside py_trees, and a table beside scikit-fuzzy. Each pair must agree before anything is timed."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import btlang
import numpy as np
import py_trees
from btlang import Status
from numpy.typing import NDArray
from skfuzzy import control, trimf

# Does some work, and says how many ticks or rows that was.
Work = Callable[[], int]
Rows = NDArray[np.intp]
Floats = NDArray[np.float64]

AGENTS, SLOW_AGENTS, FIRST_FRAMES, STEP = 10_000, 500, 60, 0.016
GUARD = """var alarms = 0
tree main {
  priority {
    while health < 0.1 { work(1, 12) }
    while sees_enemy { alarms += 1; work(2, 5); work(3, 8) }
    while noise > 0.8 { work(4, 20) }
    while alarms > 2 and fatigue > 0.9 { work(5, 30); alarms = 0 }
    work(6, 40)
  }
}"""
SENSES = np.random.default_rng(1).random((AGENTS, 4))
# For each frame, the new senses of one agent in 16.
CHANGES = np.random.default_rng(2).random((97, AGENTS // 16, 4))


@dataclass(slots=True)
class Npc:
    senses: list[float]
    current: int = 0
    left: int = 0
    checksum: int = 0
    alarms: int = 0

    def work(self, job: int, ticks: int) -> bool:
        self.checksum = (self.checksum * 31 + job) & 0xFFFF
        self.left = (self.left if self.current == job else ticks) - 1
        self.current = job if self.left else 0
        return not self.left


def frames(count: int, stir: Callable[[int, Floats], None], tick: Callable[[], None]) -> Work:
    played = 0

    def play() -> int:
        nonlocal played
        stir(played % 16, CHANGES[played % len(CHANGES)])
        tick()
        played += 1
        return count

    for _ in range(FIRST_FRAMES):
        play()
    return play


def one_by_one(count: int, mind: Callable[[Npc], Callable[[float], object]]) -> tuple[Work, list[int]]:
    npcs = [Npc(senses) for senses in SENSES[:count].tolist()]
    ticks = [mind(npc) for npc in npcs]

    def stir(first: int, changes: Floats) -> None:
        stirred = npcs[first::16]
        for npc, senses in zip(stirred, changes[: len(stirred)].tolist(), strict=True):
            npc.senses = senses

    def tick() -> None:
        for one in ticks:
            one(STEP)

    return frames(count, stir, tick), [npc.checksum for npc in npcs[:SLOW_AGENTS]]


def with_plain_leaves() -> tuple[Work, list[int]]:
    host = btlang.Host()

    @host.input
    def health(npc: Npc) -> float:
        return npc.senses[0]

    @host.input
    def sees_enemy(npc: Npc) -> bool:
        return npc.senses[1] > 0.875

    @host.input
    def noise(npc: Npc) -> float:
        return npc.senses[2]

    @host.input
    def fatigue(npc: Npc) -> float:
        return npc.senses[3]

    success, running = Status.SUCCESS, Status.RUNNING

    @host.action
    def work(npc: Npc, job: int, ticks: int) -> Status:
        return success if npc.work(job, ticks) else running

    behavior = host.link(btlang.parse(host.declarations() + GUARD))
    return one_by_one(AGENTS, lambda npc: behavior.spawn(npc).tick)


def with_batch_leaves() -> tuple[Work, list[int]]:
    host = btlang.Host()
    senses: list[Floats] = list(SENSES.T.copy())
    current, left, checksum = np.zeros((3, AGENTS), np.int64)

    @host.batch_input
    def health(rows: Rows) -> Floats:
        return senses[0][rows]

    @host.batch_input
    def sees_enemy(rows: Rows) -> NDArray[np.bool_]:
        return senses[1][rows] > 0.875

    @host.batch_input
    def noise(rows: Rows) -> Floats:
        return senses[2][rows]

    @host.batch_input
    def fatigue(rows: Rows) -> Floats:
        return senses[3][rows]

    @host.batch_action
    def work(rows: Rows, job: NDArray[np.int64], ticks: NDArray[np.int64]) -> NDArray[np.int64]:
        checksum[rows] = (checksum[rows] * 31 + job) & 0xFFFF
        left[rows] = remaining = np.where(current[rows] == job, left[rows], ticks) - 1
        current[rows] = np.where(remaining, job, 0)
        return np.where(remaining, Status.RUNNING, Status.SUCCESS)

    def stir(first: int, changes: Floats) -> None:
        for sense, changed in zip(senses, changes.T, strict=True):
            sense[first::16] = changed

    crowd = btlang.Crowd(host.link(btlang.parse(host.declarations() + GUARD)))
    for row in range(AGENTS):
        crowd.spawn(row)
    return frames(AGENTS, stir, lambda: crowd.tick(STEP)), checksum[:SLOW_AGENTS].tolist()


class Leaf(py_trees.behaviour.Behaviour):
    def __init__(self, answer: Callable[[], py_trees.common.Status]) -> None:
        super().__init__("leaf")
        self.answer = answer

    def update(self) -> py_trees.common.Status:
        return self.answer()


def in_py_trees(npc: Npc) -> Callable[[float], object]:
    """With no blackboard and no visitors, which is py_trees at its fastest."""
    kinds, answers = py_trees.composites, py_trees.common.Status
    success, failure, running = answers.SUCCESS, answers.FAILURE, answers.RUNNING

    def work(job: int, ticks: int) -> Leaf:
        return Leaf(lambda: success if npc.work(job, ticks) else running)

    def alarms(factor: int) -> Leaf:
        def write() -> py_trees.common.Status:
            npc.alarms = (npc.alarms + 1) * factor
            return success

        return Leaf(write)

    def guarded(holds: Callable[[], bool], *steps: Leaf) -> py_trees.behaviour.Behaviour:
        body = steps[0] if len(steps) == 1 else kinds.Sequence("steps", True, list(steps))
        return kinds.Sequence("while", False, [Leaf(lambda: success if holds() else failure), body])

    branches = [
        guarded(lambda: npc.senses[0] < 0.1, work(1, 12)),
        guarded(lambda: npc.senses[1] > 0.875, alarms(1), work(2, 5), work(3, 8)),
        guarded(lambda: npc.senses[2] > 0.8, work(4, 20)),
        guarded(lambda: npc.alarms > 2 and npc.senses[3] > 0.9, work(5, 30), alarms(0)),
        work(6, 40),
    ]
    root = kinds.Selector("priority", False, branches)
    return lambda _: root.tick_once()


def tables() -> dict[str, Work]:
    """A Mamdani controller with 5 by 5 rules, triangles and a centroid, each given whole arrays."""
    terms = ["lowest", "low", "zero", "high", "highest"]
    cells = [
        (a, b, terms[min(max(i + j - 2, 0), 4)]) for i, a in enumerate(terms) for j, b in enumerate(terms)
    ]
    rules = "\n".join(f"if error is {a} and drift is {b} then {then}" for a, b, then in cells)
    ours = btlang.parse(f"""scale Signed -1 .. 1 {{ {", ".join(terms)} }}
        rules steer(error: Signed, drift: Signed) -> Signed {{ {rules} }}""").table("steer")

    universe = np.linspace(-1, 1, 101)
    error, drift = control.Antecedent(universe, "error"), control.Antecedent(universe, "drift")
    steer = control.Consequent(universe, "steer")
    for variable in (error, drift, steer):
        for term, peak in zip(terms, np.linspace(-1, 1, 5), strict=True):
            variable[term] = trimf(universe, [peak - 0.5, peak, peak + 0.5])
    system = control.ControlSystem([control.Rule(error[a] & drift[b], steer[then]) for a, b, then in cells])
    errors, drifts = np.random.default_rng(3).uniform(-1, 1, (2, 5000))

    def theirs() -> Any:
        simulation = control.ControlSystemSimulation(system, cache=False)
        simulation.inputs({"error": errors, "drift": drifts})
        simulation.compute()
        return simulation.output["steer"]

    np.testing.assert_allclose(ours(errors, drifts), theirs(), atol=1e-3)
    return {"table": lambda: len(ours(errors, drifts)), "scikit-fuzzy": lambda: len(theirs())}


def nanoseconds(works: dict[str, Work]) -> dict[str, float]:
    """They take turns, and each keeps its best: noise only adds time."""
    best = dict.fromkeys(works, float("inf"))
    for _ in range(9):
        for name, work in works.items():
            start, done = time.perf_counter_ns(), 0
            while (spent := time.perf_counter_ns() - start) < 100_000_000:
                done += work()
            best[name] = min(best[name], spent / done)
    return best


def main() -> None:
    guards = {
        "plain": with_plain_leaves(),
        "batch": with_batch_leaves(),
        "py_trees": one_by_one(SLOW_AGENTS, in_py_trees),
    }
    if any(checksums != guards["plain"][1] for _, checksums in guards.values()):
        raise SystemExit("they do other work")
    times = nanoseconds({name: work for name, (work, _) in guards.items()} | tables())
    for name, spent in times.items():
        print(f"{name:<13} {spent:>10.0f} ns")
    for ours, theirs, goal in [
        ("plain", "py_trees", 20),
        ("batch", "py_trees", 100),
        ("table", "scikit-fuzzy", 100),
    ]:
        print(f"{ours} is {times[theirs] / times[ours]:.1f} times as fast as {theirs} (goal {goal})")


if __name__ == "__main__":
    main()
