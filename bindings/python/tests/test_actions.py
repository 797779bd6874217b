"""Actions that last, and leaves that raise."""

import asyncio
import functools
import gc
import traceback
import weakref

import btlang
import pytest
from btlang import Out, Run, Status, UInt8
from support import Route, linked


def ticks(agent, count):
    return [agent.tick(1) for _ in range(count)]


def test_a_generator_runs_until_it_returns_and_a_halt_closes_it():
    host = btlang.Host()

    @host.action
    def climb(log, rungs: int, height: Out[int]):
        try:
            for _ in range(rungs):
                height.value += 1
                yield
        finally:
            log.append(height.value)
            height.value = -height.value
        return rungs == 2

    agent = linked(host, "var h = 0\ntree main { climb(2, h); climb(5, h) }").spawn([])
    agent.tick(1)
    agent["h"] = 10
    assert ticks(agent, 3) == [Status.RUNNING] * 3
    with agent:
        assert (agent.context, agent["h"]) == ([11], -9)
    assert (agent.context, agent["h"], agent.status) == ([11, -9], 9, None)


def test_a_coroutine_with_no_event_loop_goes_to_its_next_wait_on_each_tick():
    host = btlang.Host()

    @host.action
    async def count(log):
        try:
            for step in range(2):
                log.append(step)
                await asyncio.sleep(0)
            return False
        finally:
            log.append("end")

    agent = linked(host, "tree main { count }").spawn([])
    assert ticks(agent, 4) == [Status.RUNNING, Status.RUNNING, Status.FAILURE, Status.RUNNING]
    agent.halt()
    assert agent.context == [0, 1, "end", 0, "end"]


def test_a_coroutine_in_an_event_loop_is_a_task_that_a_halt_cancels():
    host = btlang.Host()

    @host.action
    async def fetch(world, got: Out[str]):
        try:
            got.value = await asyncio.wait_for(world["queue"].get(), 60)
        except asyncio.CancelledError:
            world["cancelled"].set()
            raise
        if not got.value:
            raise LookupError("nothing came")

    async def finish(agent):
        while (status := agent.tick(1)) is Status.RUNNING:
            await asyncio.sleep(0)
        return status

    async def play():
        world = {"queue": asyncio.Queue(), "cancelled": asyncio.Event()}
        agent = linked(host, 'var word = ""\ntree main { fetch(word) }').spawn(world)
        world["queue"].put_nowait("tea")
        assert (await finish(agent), agent["word"]) == (Status.SUCCESS, "tea")
        world["queue"].put_nowait("")
        with pytest.raises(LookupError):
            await finish(agent)
        agent.tick(1)
        await asyncio.sleep(0)
        agent.halt()
        await asyncio.wait_for(world["cancelled"].wait(), 60)

    asyncio.run(play())


@pytest.mark.parametrize(("kind", "step", "after_two"), [(int, 1, 2), (list[str], ["a"], ["a", "a"])])
def test_a_run_keeps_state_for_its_hook_and_begins_afresh(kind, step, after_two):
    host = btlang.Host()

    def on_halt(log, run: Run, depth):
        log.append(run.state)
        depth.value = 7

    @host.action(on_halt=on_halt)
    def dig(log, depth: Out[int], run: Run[kind]):
        assert run.is_starting == (not run.state)
        run.state += step
        return Status.RUNNING

    agent = linked(host, "var d = 0\ntree main { timeout 2s { dig(d) } }").spawn([])
    ticks(agent, 6)
    assert (agent.context, agent["d"]) == ([after_two] * 2, 7)


def test_an_exception_reaches_the_caller_with_its_traceback_and_leaves_the_agent_usable():
    host = btlang.Host()

    @host.action
    def hold(log):
        try:
            while True:
                yield
        finally:
            log.append("let go")

    def strain():
        raise MemoryError("too heavy")

    @host.action
    def lift(_):
        yield
        strain()

    @host.action
    def release(log):
        log.append("release")
        raise KeyError("the second")

    agent = linked(host, "tree main { do { parallel { hold; lift } } finally { release } }").spawn([])
    agent.tick(1)
    with pytest.raises(MemoryError, match="too heavy") as caught:
        agent.tick(1)
    assert [frame.name for frame in traceback.extract_tb(caught.tb)][-2:] == ["lift", "strain"]
    assert (agent.context, agent.status) == (["let go", "release"], Status.FAILURE)
    assert agent.tick(1) is Status.RUNNING


def test_ctrl_c_outranks_an_earlier_exception():
    host = btlang.Host()

    @host.action
    def throw(errors):
        raise errors.pop()

    agent = linked(host, "tree main { selector { throw; throw; throw } }").spawn(
        [OSError, KeyboardInterrupt, KeyError]
    )
    with pytest.raises(KeyboardInterrupt):
        agent.tick(1)


@pytest.mark.parametrize(
    ("node", "words", "log"),
    [
        ("level > 0", "in what `level` has given, 'high' is no `float`", []),
        ("answer", "`answer` has given, an action returns a `Status`", []),
        ("chatter", "it has yielded 'hello'", ["closed"]),
        ("overflow(_)", "`overflow` has given, 256 does not fit `uint8`", ["closed"]),
    ],
)
def test_a_leaf_that_gives_another_type_is_named(node, words, log):
    host = btlang.Host()

    @host.input
    def level(_) -> float:
        return "high"

    @host.action
    def answer(_):
        return 2

    @host.action
    def chatter(log):
        try:
            yield "hello"
        finally:
            log.append("closed")

    @host.action
    def overflow(log, byte: Out[UInt8]):
        try:
            byte.value = 256
            yield
        finally:
            log.append("closed")

    agent = linked(host, f"tree main {{ {node} }}").spawn([])
    with pytest.raises((TypeError, OverflowError), match=words):
        agent.tick(1)
    assert (agent.status, agent.context) == (Status.FAILURE, log)


def test_a_leaf_may_use_other_agents_but_not_its_own():
    host = btlang.Host()

    @host.action
    def ring(agents):
        agents[0].send("bell")

    behavior = linked(host, "event bell\ntree main { ring }")
    agent = behavior.spawn([behavior.spawn()])
    assert agent.tick(1) is Status.SUCCESS
    agent.context[0] = agent
    with pytest.raises(RuntimeError, match="in the middle of another call"):
        agent.tick(1)


@pytest.mark.parametrize("in_a_crowd", [False, True])
def test_circles_through_contexts_objects_generators_and_leaves_are_collected(in_a_crowd):
    class Game:
        def __init__(self):
            self.host = btlang.Host()
            self.host.action(self.hold)
            self.agent = linked(self.host, "var r: Route = none\ntree main { hold(r) }").spawn(self)
            self.agent["r"] = Route(self)
            self.agent.tick(1)
            if in_a_crowd:
                btlang.Crowd(self.agent.behavior).add(self.agent)

        def hold(self, game, route: Route):
            yield

    game = weakref.ref(Game())
    gc.collect()
    assert game() is None


def test_what_a_task_has_raised_is_not_lost_to_a_halt():
    host = btlang.Host()

    @host.action
    async def drive(_):
        raise OSError("the motor")

    async def play():
        with linked(host, "tree main { drive }").spawn() as agent:
            agent.tick(1)
            await asyncio.sleep(0)

    with pytest.raises(OSError, match="the motor"):
        asyncio.run(play())


def test_a_generator_whose_parameters_have_changed_starts_afresh_after_a_reload():
    def old(_, hits: Out[int], misses: Out[int]):
        yield

    def new(_, misses: Out[int], hits: Out[int]):
        yield

    def link(function):
        host = btlang.Host()
        host.action(function, name="go")
        return linked(host, "var a = 0; var b = 0\ntree main { go(hits: a, misses: b) }")

    agent = link(old).spawn()
    agent.tick(1)
    assert [agent.reload(link(it)).restarted for it in (old, new)] == [0, 1]


def test_a_leaf_may_be_wrapped_partial_or_a_callable_object():
    class Pause:
        def __await__(self):
            yield self

    async def rest(log):
        await Pause()
        log.append(later)

    class Walk:
        def __call__(self, log, to: "Route | None" = None):
            yield
            log.append("walked")

    def say(log, word: str, loud: bool):
        log.append((word, loud))

    host = btlang.Host()
    host.action(functools.wraps(rest)(lambda log: rest(log)))
    host.action(Walk(), name="walk")
    host.action(functools.partial(say, loud=True), name="shout")
    later = "rested"
    agent = linked(host, 'tree main { rest; walk; shout("ho") }').spawn([])
    assert ticks(agent, 3)[-1] is Status.SUCCESS
    assert agent.context == ["rested", "walked", ("ho", True)]
