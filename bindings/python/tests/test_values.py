"""Each type, to a tree and back."""

import enum
from collections.abc import Sequence
from datetime import timedelta
from typing import Any, NamedTuple, NewType, Protocol

import btlang
import numpy as np
import pytest
from btlang import Float32, Out, Sent, Status, UInt8
from support import Gait, Place, Route, linked

Entity = NewType("Entity", int)
Waypoints = NewType("Waypoints", list[Place])


class Box(NamedTuple):
    label: str
    size: int


@pytest.mark.parametrize(
    ("kind", "value", "start"),
    [
        (bool, True, "bool = false"),
        (int, -(2**63), "int = 0"),
        (btlang.Int8, -128, "int = 0"),
        (np.uint16, 65535, "int = 0"),
        (float, 0.1, "float = 0"),
        (Float32, 0.5, "float = 0"),
        (timedelta, timedelta(days=-2, microseconds=7), "duration = 0s"),
        (str, "a\0zero, and more than fits in place: é", 'string = ""'),
        (Gait, Gait.RUN, "Gait = walk"),
        (Place, Place(1.5, -2), "Place = none"),
        (Entity, Entity(-7), "Entity = none"),
        (Waypoints, [Place(0, 0)], "Waypoints = none"),
        (Box, Box("tea", 2), "Box = none"),
        (Route, Route("north"), "Route = none"),
    ],
)
def test_every_type_crosses_in_every_way(kind, value, start):
    host = btlang.Host()

    @host.input
    def given(_) -> kind:
        return value

    @host.input
    def both(_) -> Sequence[kind]:
        return (value, value)

    @host.action
    def take(taken, one: kind):
        taken.append(one)

    @host.action
    def write(_, to: Out[kind]):
        to.value = value

    @host.event
    def told(it: kind): ...

    tree = "take(given); write(a); a == b; take(a); for it in both { take(it) }; on told(it) { take(it) }"
    agent = linked(host, f"var a: {start}\nvar b: {start}\ntree main {{ {tree} }}").spawn([])
    agent["b"] = value
    assert agent.send("told", value) is Sent.QUEUED
    assert agent.tick(0) is Status.SUCCESS
    assert agent.context == [value] * 5
    assert {type(it) for it in agent.context} == {type(value)}
    assert dict(agent) == {"a": value, "b": value}


def test_the_declarations_have_names_defaults_and_docstrings():
    class Alarm(enum.Enum):
        NOT_YET = 1

    host = btlang.Host()

    @host.action(name="Go")
    def go(
        _,
        spot: Out[Place],
        to: Place | None = None,
        speed: float = 1.5,
        alarm: Alarm = Alarm.NOT_YET,
        word: str = 'a "b"\n',
        time: timedelta = 0.25,
        times: int | None = None,
    ):
        """Goes.

        And says so."""

    @host.event(keep=4, lasts=3)
    def heard(loud: bool = False): ...

    assert host.declarations().splitlines() == [
        "type Place",
        "enum Alarm { not_yet }",
        "",
        "/// Goes.",
        "/// And says so.",
        (
            "action Go(out spot: Place, to: Place = none, speed: float = 1.5, alarm: Alarm = not_yet, "
            r'word: string = "a \"b\"\n", time: duration = 0.25s, times: int = none)'
        ),
        "event heard(loud: bool = false) keep 4 for 3s",
    ]
    assert linked(host, "tree main { Go(_) }").spawn().tick(0) is Status.SUCCESS


def test_annotations_may_be_text_and_the_contexts_is_not_read():
    host = btlang.Host()

    @host.input
    def near(_: "YetToCome", to: "Place | None") -> "bool":  # noqa: F821
        return to is None

    assert "condition near(to: Place)" in host.declarations()


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("def leaf(): ...", "first parameter is the agent's context"),
        ("def leaf(_, a) -> int: ...", "`leaf`: `a`: it needs an annotation"),
        ("def leaf(_): ...", "its result: it needs an annotation"),
        ("def leaf(_, *a: int) -> int: ...", "come by place"),
        ("def leaf(_, a: list[int]) -> int: ...", "no name for list"),
        ("def leaf(_, a: int | str) -> int: ...", "no name for"),
        ("def leaf(_, a: Any) -> int: ...", "no type for"),
        ("def leaf(_, a: 'Unknown') -> int: ...", "'Unknown' is not defined"),
        ("def leaf(_, a: Out[int]) -> int: ...", "only an action takes"),
        ("def leaf(_, a: float = float('inf')) -> int: ...", "cannot write inf"),
        ("def leaf(_) -> list[int] | None: ...", "always has a value"),
        ("class A(Protocol): ...\ndef leaf(_) -> A: ...", "cannot tell a `A`"),
        ("def leaf(_) -> int: yield", "only a plain action"),
        ("leaf = lambda _: 1", "give it one with `name=`"),
    ],
)
def test_a_function_that_cannot_be_a_leaf_is_refused(source, words):
    names = {"Any": Any, "Protocol": Protocol, "Out": Out}
    exec(source, names)
    with pytest.raises(TypeError, match=words):
        btlang.Host().input(names["leaf"])


def test_what_a_leaf_has_no_place_for_never_reaches_it():
    host = btlang.Host()

    @host.action
    def pay(log, sum: UInt8):
        log.append(sum)

    @host.action
    def face(log, place: Place):
        log.append(place)

    @host.input
    def missing(_) -> float | None:
        return None

    agent = linked(
        host, "var n = 300\ntree main { selector { pay(n); face(none); missing != 1; pay(n - 45) } }"
    ).spawn([])
    agent.tick(0)
    assert agent.context == [255]


@pytest.mark.parametrize(
    ("name", "value", "error", "words"),
    [
        ("n", 1.5, TypeError, "1.5 is no `int`"),
        ("n", 2**63, OverflowError, "does not fit"),
        ("n", None, TypeError, "None is no `int`"),
        ("flag", 1, TypeError, "1 is no `bool`"),
        ("mood", "cross", TypeError, "'cross' is no `Mood`"),
        ("time", "1s", TypeError, "no duration"),
        ("time", np.timedelta64("NaT", "ms"), ValueError, "NaN"),
        ("time", float("nan"), ValueError, "NaN"),
        ("word", "\ud800", UnicodeEncodeError, "surrogates"),
        ("spot", (1, 2, 3), TypeError, "is no `Place`"),
        ("stranger", 1, btlang.ProgramError, "none of the host's leaves"),
        ("lapz", 1, KeyError, "lapz"),
    ],
)
def test_a_variable_refuses_what_is_not_of_its_type(name, value, error, words):
    host = btlang.Host()

    @host.event
    def seen(at: Place): ...

    text = """enum Mood { calm, wary }; type Stranger; var stranger: Stranger = none
        var n = 0; var flag = false; var mood = wary; var time = 0s; var word = ""; var spot: Place = none
        tree main { wait }"""
    agent = linked(host, text).spawn()
    with pytest.raises(error, match=words):
        agent[name] = value
    assert (agent["n"], agent["mood"], agent["spot"]) == (0, "wary", None)


def test_an_event_takes_each_value_once():
    host = btlang.Host()

    @host.event
    def unheard(): ...

    agent = host.link(
        btlang.parse("event hit(damage: float, by: int)\ntree main { on hit(_, _) { wait } }")
    ).spawn()
    assert agent.send("hit", by=1, damage=2) is Sent.QUEUED
    assert agent.send("hit", 2, 1) is Sent.DROPPED_OLDEST
    assert agent.send("unheard") is Sent.IGNORED
    for values, named in [((1,), {}), ((1,), {"damage": 1}), ((1, 2, 3), {})]:
        with pytest.raises(TypeError, match=r"hit\(damage, by\)"):
            agent.send("hit", *values, **named)
    with pytest.raises(btlang.ProgramError, match="did you mean `hit`"):
        agent.send("hitt")


def test_an_agent_tells_its_time_and_what_it_runs():
    agent = linked(btlang.Host(), "event bell\ntree main {\n/// Rest\nwait 5s; wait until bell }").spawn()
    assert (agent.status, agent.asleep_until) == (None, None)
    agent.tick(timedelta(seconds=1))
    assert (agent.status, agent.asleep_until) == (Status.RUNNING, timedelta(seconds=6))
    node = agent.running_paths()[0][-1]
    assert (node.kind, node.label, node.location.line) == ("wait", "Rest", 4)
    agent.tick(np.timedelta64(4000, "ms"))
    agent.tick(np.float32(1))
    assert agent.now == timedelta(seconds=6)
    assert agent.asleep_until == timedelta.max
    with pytest.raises(ValueError, match="negative"):
        agent.tick(-0.1)
    agent.reset()
    assert agent.now == timedelta()
