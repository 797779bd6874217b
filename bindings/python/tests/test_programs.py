"""Loading, tables, drawing, and the manual's examples."""

import enum
import math
import pickle
import re
import subprocess
import sys
import time
from datetime import timedelta
from xml.etree import ElementTree

import btlang
import numpy as np
import pytest
from support import REPOSITORY, Gait

TABLES = btlang.parse("""
    enum Gait { walk, run }
    scale Heat 0 .. 40 { cold, hot }
    rules fan(heat: Heat, home: bool, gait: Gait) -> float {
      if heat is cold or home is false then 0
      if heat is hot and home is true and gait is walk then 100
      if heat is hot and home is true and gait is run then 200
    }
    rules plan(heat: Heat) -> (pace: Gait, rest: duration, sweats: bool) {
      if heat is cold then pace = run, rest = 1s, sweats = false
      if heat is hot then pace = walk, rest = 3s, sweats = true
    }""")


def test_mistakes_come_with_their_codes_places_and_files(tmp_path):
    (tmp_path / "a.bt").write_text("tree main {\n  wait 3\n}")
    with pytest.raises(btlang.ProgramError, match=r"a.bt:2:8: error\[type\]") as caught:
        btlang.load(tmp_path / "a.bt")
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.diagnostics[0].code, error.diagnostics[0].location.end_column) == ("type", 9)
    assert [file.name for file in error.files] == ["a.bt"]
    assert not btlang.parse("tree main { wait; fail }").warnings[0].is_error
    with pytest.raises(btlang.ProgramError, match="the host has no action `go`"):
        btlang.Host().link(btlang.parse("action go\ntree main { go }"))


def test_settings_take_python_values():
    settings = {
        "a": 1e-7,
        "b": np.int8(-3),
        "c": False,
        "d": timedelta(seconds=-1.5),
        "e": Gait.RUN,
        "f": '"x"',
    }
    text = """enum Gait { walk, run }
        setting a = 0.0; setting b = 0; setting c = true; setting d = 0s; setting e = walk; setting f = ""
        test "all" { expect a == 0.0000001 and b == -3 and not c and d == -1.5s and e == run and f == "x" }"""
    assert btlang.parse(text, settings=settings).run_tests() == 1
    with pytest.raises(btlang.ProgramError, match="all"):
        btlang.parse(text).run_tests()


def test_files_come_from_a_folder_or_from_a_function(tmp_path):
    files = {"ai/wolf.bt": "import common", "common.bt": b"\xef\xbb\xbfconst speed = 2\r\n"}
    assert len(pickle.loads(pickle.dumps(btlang.load("ai/wolf.bt", reader=files.get))).files) == 2
    with pytest.raises(KeyError, match="common"):
        btlang.load("ai/wolf.bt", reader=files.__getitem__)
    with pytest.raises(btlang.ProgramError, match="outside"):
        btlang.load("../a.bt", folder=tmp_path)
    with pytest.raises(btlang.ProgramError):
        btlang.parse(f'import "{(REPOSITORY / "trees" / "boss.bt").as_posix()}"')


def test_a_watcher_sees_a_save(tmp_path):
    watcher = btlang.Watcher(tmp_path)
    assert not watcher.take_change()
    (tmp_path / "a.bt").write_text("tree main { wait }")
    assert any(watcher.take_change() or time.sleep(0.01) for _ in range(6000))


def test_a_table_gives_the_same_for_numbers_and_for_arrays():
    fan = pickle.loads(pickle.dumps(TABLES.table("fan")))
    assert fan(10, gait="walk", home=True) == fan(np.float32(10), np.True_, Gait.WALK) == 25
    heats, gaits = np.linspace(-1, 41, 600)[::2, None], np.array(["walk", "run"])
    assert fan(heats, True, gaits).tolist() == [
        [fan(heat, True, gait) for gait in ("walk", "run")] for heat in heats[:, 0].tolist()
    ]
    assert fan([40, 40], [True, True], [Gait.RUN, Gait.WALK]).tolist() == [200, 100]
    assert fan(40, True, list(enum.IntEnum("Gait", "RUN WALK"))).tolist() == [200, 100]
    assert fan([], True, "run").shape == (0,)
    assert math.isnan(fan(math.nan, True, "run"))


def test_each_kind_of_result_has_its_array_and_its_way_to_lack_a_value():
    pace, rest, sweats = (TABLES.table(f"plan.{result}") for result in ("pace", "rest", "sweats"))
    heats = [0, 30, math.nan]
    assert ([pace(it) for it in heats], pace(heats).tolist()) == (["run", "walk", None], ["run", "walk", ""])
    assert [sweats(it) for it in heats] == sweats(heats).tolist() == [False, True, False]
    rests = [timedelta(seconds=1), timedelta(seconds=2.5), None]
    assert [rest(it) for it in heats] == [rest(np.float64(it)) for it in heats] == rests
    assert rest(heats).astype("timedelta64[us]").tolist() == rests


def test_an_array_of_32_bits_lies_on_the_edge_that_it_stands_for():
    brim = btlang.parse("""scale Level 0 .. 1 { low = trapezoid(0, 0, 0.1, 0.1), high = rising(0.1, 1) }
        rules brim(level: Level) -> bool { if level is low then false; if level is high then true }""").table(
        "brim"
    )
    narrow = np.array([0.1], np.float32)
    assert (brim(narrow).tolist(), brim(narrow.astype(float)).tolist()) == ([False], [True])


@pytest.mark.parametrize(
    ("arguments", "error", "words"),
    [
        ((1, True), TypeError, r"fan\(heat, home, gait\)"),
        (([1], [0.5], "run"), TypeError, "`home`: an array of `float64`"),
        ((["1"], True, "run"), TypeError, "`heat`"),
        ((np.ma.array([1.0], mask=[True]), True, "run"), TypeError, "a mask"),
        (([1], True, ["trot"]), ValueError, "'trot' is no member of `Gait`"),
        ((1, True, "trot"), TypeError, "'trot' is no `Gait`"),
        (([1, 2], [True] * 3, "run"), ValueError, "broadcast"),
    ],
)
def test_a_table_refuses_other_arguments(arguments, error, words):
    with pytest.raises(error, match=words):
        TABLES.table("fan")(*arguments)


def test_trees_and_tables_draw_themselves():
    program = btlang.parse("tree main {\n/// <b>rest</b>\nwait }\ntree other { wait 7s }")
    assert "<b>rest</b>" in "".join(ElementTree.fromstring(program._repr_svg_()).itertext())
    assert (
        "wait 7s" in btlang.Host().link(program, "other")._repr_svg_() == program.draw("other")._repr_svg_()
    )
    assert "heat" in TABLES.table("fan")._repr_svg_()
    assert TABLES._repr_svg_() is None
    with pytest.raises(ValueError, match="no tree, scale or rule table named `nope`"):
        TABLES.draw("nope")


EXAMPLES = re.findall(
    r"^```python\n(.*?)^```", (REPOSITORY / "docs" / "python.md").read_text("utf-8"), re.S | re.M
)


def test_the_manual_begins_with_a_short_example():
    assert len(EXAMPLES[0].splitlines()) <= 25


@pytest.mark.parametrize("example", EXAMPLES, ids=range(len(EXAMPLES)))
def test_the_manuals_examples_run(example, tmp_path):
    (tmp_path / "example.py").write_text(example, "utf-8")
    subprocess.run([sys.executable, "example.py"], cwd=tmp_path, check=True)
