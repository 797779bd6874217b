"""Crowds, and leaves that take arrays."""

from datetime import timedelta

import btlang
import numpy as np
import pytest
from btlang import Out, Run, Status, UInt8
from numpy.typing import NDArray
from support import Gait, linked

TREE = """var last = 0.1; var gait = walk
    tree main { while left(1) > 20 and patience > 0s { shop(wish, left(3), last, gait) } }"""


class Market:
    def __init__(self):
        self.purses = np.arange(1100)
        self.halts = []

    def give_up(self, who, visits: Run):
        self.halts.append((who, visits.state))

    def plain_host(self):
        host = btlang.Host()

        @host.input
        def left(who, share: int) -> int:
            return self.purses[who] // share

        @host.input
        def patience(who) -> timedelta | None:
            return None if who == 50 else timedelta(milliseconds=who % 9)

        @host.input
        def wish(who) -> str:
            return "tea" * (who % 3)

        @host.action(on_halt=self.give_up)
        def shop(who, visits: Run[int], ware: str, count: UInt8, last: Out[btlang.Float32], gait: Out[Gait]):
            visits.state += 1
            self.purses[who] -= len(ware) + visits.is_starting
            if who % 2:
                last.value, gait.value = count / 4, Gait.RUN
            return Status.RUNNING if visits.state < count % 4 else Status.SUCCESS

        return host

    def batch_host(self):
        host = btlang.Host()

        @host.batch_input
        def left(who: NDArray[np.intp], share: NDArray[np.int64]) -> NDArray[np.int64]:
            return self.purses[who] // share

        @host.batch_input
        def patience(who: NDArray[np.intp]) -> NDArray[np.timedelta64]:
            return np.where(who == 50, np.timedelta64("NaT", "ms"), (who % 9).astype("timedelta64[ms]"))

        @host.batch_input
        def wish(who) -> list[str]:
            return ["tea" * (it % 3) for it in who]

        @host.batch_action(on_halt=self.give_up)
        def shop(
            who: NDArray[np.intp],
            visits: Run[NDArray[np.int64]],
            ware: list[str],
            count: NDArray[np.uint8],
            last: Out[NDArray[np.float32]],
            gait: Out[list[Gait]],
        ):
            assert count.dtype == np.uint8
            visits.state += 1
            self.purses[who] -= np.array([len(it) for it in ware]) + visits.is_starting
            last.value[who % 2 == 1] = count[who % 2 == 1] / 4
            gait.value = [Gait.RUN if it % 2 else old for it, old in zip(who, gait.value, strict=True)]
            return np.where(visits.state < count % 4, Status.RUNNING, Status.SUCCESS)

        return host


def play(make_host, in_a_crowd):
    market = Market()
    behavior = linked(make_host(market), TREE)
    crowd = btlang.Crowd(behavior)
    agents = [(crowd if in_a_crowd else behavior).spawn(who) for who in range(len(market.purses))]
    for _ in range(5):
        for ticked in [crowd] if in_a_crowd else agents:
            ticked.tick(1)
    return market.purses.tolist(), sorted(market.halts), [(it.status, it.save()) for it in agents]


def test_each_does_in_a_crowd_and_with_batch_leaves_what_it_does_alone():
    expected = play(Market.plain_host, in_a_crowd=False)
    assert expected[1]
    assert play(Market.plain_host, in_a_crowd=True) == expected
    assert play(Market.batch_host, in_a_crowd=True) == expected
    assert play(Market.batch_host, in_a_crowd=False) == expected


@pytest.mark.parametrize(
    ("given", "error", "words"),
    [
        (np.array([1.5, 2.5]), TypeError, "an array of `float64` is none of `int64`"),
        (np.array([1, 2, 3]), ValueError, "not one value for each of 2 agents"),
        (np.ma.array([1, 2], mask=[True, False]), TypeError, "a mask would be ignored"),
        (np.array([1, 2**63], np.uint64), OverflowError, "does not fit"),
        (np.array([1, 2**31]), OverflowError, "2147483648 does not fit `int32`"),
    ],
)
def test_an_array_of_another_kind_is_refused(given, error, words):
    host = btlang.Host()

    @host.batch_input
    def size(_) -> NDArray[np.int32]:
        return given

    crowd = btlang.Crowd(linked(host, "tree main { size > 0 }"))
    agents = [crowd.spawn(), crowd.spawn()]
    with pytest.raises(error, match=words):
        crowd.tick(1)
    assert [agent.status for agent in agents] == [Status.FAILURE] * 2


def test_a_member_serves_as_before():
    host = btlang.Host()

    @host.batch_action
    def note(logs):
        for log in logs:
            log.append("done")

    text = "event bell; var n = 0\ntree main { do { wait until bell; on bell { n += 1 } } finally within 5s { wait 1s; note } }"
    crowd = btlang.Crowd(linked(host, text))
    agent, other = crowd.spawn([]), crowd.spawn([])
    crowd.tick(1)
    crowd.tick(1)
    assert (len(crowd), crowd.sleepers, agent.now, agent in crowd) == (2, 2, timedelta(seconds=2), True)
    with pytest.raises(RuntimeError, match="in a crowd"):
        agent.tick(1)

    agent.send("bell")
    crowd.stop(other)
    crowd.tick(1)
    crowd.tick(1)
    assert [(it.status, it["n"], it.context) for it in crowd] == [
        (Status.SUCCESS, n, ["done"]) for n in (1, 0)
    ]

    crowd.start(other)
    crowd.tick(1)
    crowd.remove(agent)
    reports = crowd.reload(linked(host, "tree main { wait }"))
    assert (list(reports), reports[other].dropped_variables) == ([other], ["n"])
    assert (agent.tick(1), other.behavior) == (Status.RUNNING, crowd.behavior)
    with pytest.raises(ValueError, match="another behavior"):
        crowd.add(agent)
    with pytest.raises(ValueError, match="not in this crowd"):
        crowd.remove(agent)
