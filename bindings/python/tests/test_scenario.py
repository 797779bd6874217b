"""Plays the scenario that every binding plays. It must say what Rust says."""

import math
from dataclasses import dataclass, field
from datetime import timedelta

import btlang
from btlang import Float32, Out, Run, Sent, Status, UInt8, UInt32
from support import REPOSITORY, Gait, Place, Route

FOLDER = REPOSITORY / "tests" / "scenario"
MILLISECOND = timedelta(milliseconds=1)
host = btlang.Host()


@dataclass
class Guard:
    health: float = 1
    said: list[str] = field(default_factory=list)


def until(has_ended):
    return Status.SUCCESS if has_ended else Status.RUNNING


@host.input
def health(guard) -> Float32:
    """From 0 to 1."""
    return guard.health


@host.input
def patience(_) -> timedelta:
    return 1500 * MILLISECOND


@host.input
def password(_) -> str:
    return "a word that is too long to be held in place"


@host.input
def distance(_, to: Place) -> float:
    return math.sqrt(to.x * to.x + to.y * to.y)


@host.input
def route_to(_, town: str) -> Route:
    return Route(f"road to {town}")


@host.input
def covers(_) -> list[Place]:
    return [Place(9, 1), Place(-2, 1.5), Place(4, 4)]


@host.action
def say(guard, text: str, times: UInt8 | None = None):
    guard.said.append(f"say {text} x{times or 1}")


def stop_walking(guard, steps: Run[UInt32]):
    guard.said.append(f"halt walk_to after {steps.state}")


@host.action(on_halt=stop_walking)
def walk_to(guard, steps: Run[UInt32], place: Place, gait: Gait):
    steps.state += 1
    guard.said.append(f"{gait.name.lower()} to {place.x:.1f} {place.y:.1f}, step {steps.state}")
    return until(steps.state == 3)


@host.action
def follow(guard, route: Route, stops: Out[int]):
    verb = "take"
    try:
        while True:
            stops.value += 1
            guard.said.append(f"{verb} {route.way}")
            verb = "follow"
            yield
    finally:
        stops.value += 100


@host.action
def brake(guard, spent: Run[int], time: timedelta):
    spent.state += 100
    guard.said.append(f"brake {spent.state} of {time // MILLISECOND}")
    return until(spent.state >= time // MILLISECOND)


@host.event(keep=2)
def heard(at: Place, loudness: float): ...


def link(file):
    modules, renamed = {"game": host.declarations()}, {"before.bt": "after.bt"}
    return host.link(
        btlang.load(file, folder=FOLDER, modules=modules, settings={"bravery": 0.75}, renamed=renamed)
    )


def obey(agent, command):
    say = agent.context.said.append
    match command.split():
        case ["declarations"]:
            say(host.declarations().rstrip())
        case ["health", share]:
            agent.context.health = float(share)
        case ["town" | "gait" as name, value]:
            agent[name] = value
        case ["variables"]:
            gait, pace, stops, town, route = (agent[it] for it in ("gait", "pace", "stops", "town", "route"))
            say(f"{gait.name.lower()} {pace:.15f} {stops} {town} {route.way}")
        case ["heard", x, y, loudness]:
            sent = agent.send("heard", Place(float(x), float(y)), loudness=float(loudness))
            say("queued" if sent is Sent.QUEUED else "dropped the oldest")
        case ["tick", count]:
            for _ in range(int(count)):
                say(f"{agent.tick(0.1)} at {agent.now // MILLISECOND}")
        case ["stop"]:
            while agent.stop(0.1) is Status.RUNNING:
                pass
        case ["reload", file]:
            report = agent.reload(link(file))
            say(f"restarted {report.restarted}, dropped {' '.join(report.dropped_variables)}")
        case ["save"]:
            of_rust = (FOLDER / "guard.agent").read_bytes()
            assert agent.save() == of_rust
            agent, report = agent.behavior.restore(of_rust, agent.context)
            say(f"restarted {report.restarted}")
    return agent


def test_the_scenario_is_as_recorded():
    script = (FOLDER / "script.txt").read_text(encoding="utf-8")
    agent = link("before.bt").spawn(Guard(), seed=7)
    for line in script.splitlines():
        if line.startswith("> "):
            agent.context.said.append(line)
            agent = obey(agent, line[2:])
    assert "\n".join(agent.context.said) + "\n" == script
