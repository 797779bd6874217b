"""Pickling, copying, saving, reloading and tracing."""

import copy
import pickle
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import btlang
import pytest
from btlang import Run, Status
from support import Gait, Route, Secret, linked

host = btlang.Host()


@host.action
def count(me, run: Run[list[int]], secret: Secret | None = None):
    run.state.append(len(run.state))
    me.seen = list(run.state)
    return Status.RUNNING


@host.action
def roam(me):
    me.steps = 0
    while True:
        me.steps += 1
        yield


@host.action
def release(_, seat: int, gait: Gait, route: Route, level: float, times: int | None = None): ...


@host.input
def level(_) -> float:
    return 0.5


def test_an_agent_pickles_with_its_program_context_and_objects(tmp_path):
    (tmp_path / "common.bt").write_text("var secret: Secret = none\nimport game")
    (tmp_path / "main.bt").write_text("import common\nimport game\ntree main { count(secret) }")
    me = SimpleNamespace(secret=Secret())
    me.agent = host.link(tmp_path / "main.bt").spawn(me)
    me.agent["secret"] = me.secret
    me.agent.tick(1)
    pickled = pickle.dumps(me.agent)
    for file in tmp_path.iterdir():
        file.unlink()

    script = """import pickle, sys
agent = pickle.load(sys.stdin.buffer)
agent.tick(1)
print(agent.context.seen, agent.now, agent.context.agent is agent, agent["secret"] is agent.context.secret)"""
    said = subprocess.check_output([sys.executable, "-c", script], input=pickled, cwd=Path(__file__).parent)
    assert said.decode().strip() == "[0, 1] 0:00:02 True True"


def test_a_generator_is_reported_and_starts_afresh():
    agent = linked(host, "tree main { roam }").spawn(SimpleNamespace())
    agent.tick(1)
    agent.tick(1)
    with pytest.warns(btlang.RestoreWarning, match="starts afresh: `roam`") as caught:
        twin = pickle.loads(pickle.dumps(agent))
    assert [action.name for action in caught[0].message.report.dropped_actions] == ["roam"]
    twin.tick(1)
    assert not agent.reload(linked(host, "tree main { roam; wait }"))
    agent.tick(1)
    assert (twin.context.steps, agent.context.steps) == (1, 3)


def test_a_deep_copy_is_a_snapshot_of_the_same_behavior():
    agent = linked(host, "tree main { count }").spawn(SimpleNamespace())
    agent.tick(1)
    snapshot = copy.deepcopy(agent)
    agent.tick(1)
    agent.tick(1)
    snapshot.tick(1)
    assert (snapshot.context.seen, snapshot.behavior) == ([0, 1], agent.behavior)
    failed = linked(host, "tree main { level > 1 }").spawn()
    assert failed.tick(1) is copy.deepcopy(failed).status is Status.FAILURE


@pytest.mark.parametrize("root", [lambda crowd: crowd, lambda crowd: next(iter(crowd))])
def test_a_crowd_pickles_even_in_a_circle(root):
    crowd = btlang.Crowd(linked(host, "tree main { count }"))
    agents = [crowd.spawn(SimpleNamespace(crowd=crowd)) for _ in range(3)]
    crowd.tick(1)
    crowd.stop(agents[2])
    loaded = pickle.loads(pickle.dumps(root(crowd)))
    twin = loaded if isinstance(loaded, btlang.Crowd) else loaded.context.crowd
    twin.tick(1)
    assert [agent.context.seen for agent in twin] == [[0, 1], [0, 1], [0]]


def test_a_save_holds_only_objects_that_say_how_and_a_restore_says_what_is_left_to_do():
    variables = "var r: Route = none; var s: Secret = none\n"
    agent = linked(
        host, variables + "tree main { do { count(s) } finally { release(3, run, r, level) } }"
    ).spawn(SimpleNamespace())
    agent["r"], agent["s"] = Route("north"), Secret()
    agent.tick(1)
    restored, report = linked(host, variables + "tree main { wait }").restore(agent.save(), "context")
    assert (dict(restored), restored.context) == ({"r": Route("north"), "s": None}, "context")
    assert (report.dropped_variables, report.dropped_actions) == (["s"], [btlang.DroppedAction("count", b"")])
    assert report.cleanup_actions[0].arguments == (3, Gait.RUN, Route("north"), ..., None)
    assert report.cleanup_actions[0].arguments[2] is restored["r"]

    with pytest.raises(ValueError, match="damaged"):
        agent.behavior.restore(agent.save()[:-1])
    agent["r"] = Route(7)
    with pytest.raises(AttributeError, match="encode"):
        agent.save()


def test_a_trace_follows_an_agent_into_a_crowd_and_opens_in_the_debugger(tmp_path):
    agent = linked(host, "tree main { roam }").spawn(SimpleNamespace())
    with pytest.raises(FileNotFoundError, match=r"no\.trace"):
        agent.start_trace(tmp_path / "nowhere" / "no.trace")
    with agent:
        agent.start_trace(tmp_path / "one.trace", last=100)
        agent.tick(1)
        crowd = btlang.Crowd(agent.behavior)
        crowd.add(agent)
        before = (tmp_path / "one.trace").stat().st_size
        crowd.tick(1)
        assert (tmp_path / "one.trace").stat().st_size > before
    subprocess.run(["btc", "view", "one.trace", "-o", "page.html"], cwd=tmp_path, check=True)
