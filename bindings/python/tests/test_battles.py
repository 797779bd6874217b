"""Battles and tuning: as the tool's, and the same wherever they run."""

import csv
import io
import subprocess
from concurrent.futures import ThreadPoolExecutor

import btlang
import pytest
from distributed import Client, LocalCluster

DUEL = """max_updates = 1_500
first_team = { swordsmen = 3, archers = 0, magicians = 0 }
second_team = { swordsmen = 3, archers = 0, magicians = 0 }
"""
SOLDIER = """import battle
import "nerves.bt"
tree main { while health <= max_health * nerve { retreat(nearest_enemy) } else {
  reactive sequence { approach(nearest_enemy, charge: charges); strike(nearest_enemy) } } }
setting charges = false
setting nerve = 1.0 in 0 .. most_nerve
"""


@pytest.fixture(scope="module")
def dask():
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster,
        Client(cluster) as client,
    ):
        yield client.get_executor()


@pytest.fixture
def soldier(dask, tmp_path, monkeypatch):
    """The workers have started elsewhere, so they can find none of these files."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.bt").write_text(SOLDIER)
    (tmp_path / "nerves.bt").write_text("const most_nerve = 1.0")
    (tmp_path / "duel.toml").write_text(DUEL)
    return "mine.bt"


def btc(*arguments):
    return subprocess.check_output(["btc", *arguments], text=True)


def test_battles_are_the_tools_on_one_core_on_threads_and_on_dask(soldier, dask):
    wanted = {"battles": 60, "seed": 5, "scenario": "duel.toml", "settings": {"nerve": 0.2}}
    here = btlang.battle(soldier, "threshold", **wanted)
    said = btc(
        "run",
        soldier,
        *[
            "--vs",
            "threshold",
            "--battles",
            "60",
            "--seed",
            "5",
            "--scenario",
            "duel.toml",
            "--set",
            "nerve=0.2",
            "--format",
            "csv",
        ],
    )
    assert [{name: str(cell) for name, cell in row.items()} for row in here.rows] == list(
        csv.DictReader(io.StringIO(said))
    )
    assert sum(here.wins) + here.draws == 60
    assert here.interval[0] < here.wins[0] / 60 < here.interval[1]
    with ThreadPoolExecutor(2) as threads:
        for executor in (threads, dask):
            assert btlang.battle(soldier, "threshold", **wanted, executor=executor) == here


def test_tuning_by_battles_is_the_tools_on_one_core_and_on_dask(soldier, dask, tmp_path):
    wanted = {"vs": ["attack_only", "threshold"], "scenario": "duel.toml", "budget": 400, "seed": 3}
    here = btlang.tune(soldier, **wanted)
    btc(
        "tune",
        soldier,
        *[
            "-o",
            "out.bt",
            "--vs",
            "attack_only",
            "threshold",
            "--scenario",
            "duel.toml",
            "--budget",
            "400",
            "--seed",
            "3",
        ],
    )
    assert here.has_clear_gain
    assert here.text == (tmp_path / "out.bt").read_text() != SOLDIER
    assert btlang.tune(soldier, **wanted, executor=dask) == here


def test_tuning_by_a_judge_is_the_same_on_dask_and_raises_what_the_judge_does(dask):
    text = "setting push = 1.0 in 0 .. 10\nvar out = push\ntree main { wait }"
    program = btlang.load("cart.bt", reader={"cart.bt": text}.get)

    def judge(candidate, seed):
        return -abs(btlang.Host().link(candidate).spawn()["out"] - 4) + seed % 2 / 100

    here = btlang.tune(program, judge, budget=300)
    assert float(here.changes[0].after) == pytest.approx(4, abs=0.2)
    assert btlang.tune(program, judge, budget=300, executor=dask) == here
    with pytest.raises(ZeroDivisionError):
        btlang.tune(program, lambda *_: 1 / 0, executor=dask)
    with pytest.raises(ValueError, match="no score"):
        btlang.tune(program, lambda *_: float("nan"))


def test_mistakes_are_told_before_any_battle(soldier, tmp_path):
    (tmp_path / "bad.toml").write_text("[feild]")
    with pytest.raises(btlang.ProgramError, match="did you mean `field`"):
        btlang.battle(soldier, scenario="bad.toml")
    with pytest.raises(btlang.ProgramError, match=r"gone\.bt"):
        btlang.battle("gone.bt")
    with pytest.raises(TypeError, match="either a `judge`"):
        btlang.tune(soldier)
    assert subprocess.run(["btc", "check", "gone.bt"], capture_output=True).returncode == 2
