"""Every script in examples/ runs, and gives the figures and numbers of docs/reproductions.md."""

import json
import re
import runpy
import sys
from collections import namedtuple
from pathlib import Path

import matplotlib
import numpy as np
import pytest

ROOT = Path(__file__).parent.parent
SECTIONS = re.split(r"\n#+ ", (ROOT / "docs/reproductions.md").read_text(encoding="utf-8"))
NUMBER = re.compile(r"\d+(?:\.\d+)?")

Result = namedtuple("Result", "text section variables")


def rows(text):
    return [line for line in text.splitlines() if line.startswith("|")]


def numbers(row):
    return [float(number) for number in NUMBER.findall(row)]


def assert_tables_match(result, **tolerance):
    """Each row on the page was printed. Random draws vary with NetworkX, and get a tolerance."""
    assert rows(result.section)
    for stated in rows(result.section):
        alike = [row for row in rows(result.text) if NUMBER.sub("", row) == NUMBER.sub("", stated)]
        expected = pytest.approx(numbers(stated), **(tolerance or {"abs": 0}))
        assert any(numbers(row) == expected for row in alike), f"{stated} is not in\n{result.text}"


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    def run(name, *arguments):
        script = ROOT / "examples" / f"{name}.py"
        monkeypatch.syspath_prepend(script.parent)
        monkeypatch.setattr("sys.argv", [name, *map(str, arguments), "--out", str(tmp_path)])
        with matplotlib.rc_context():
            variables = runpy.run_path(str(script), run_name="__main__")
        (section,) = (text for text in SECTIONS if f"examples/{name}.py" in text)
        figures = set(re.findall(r"\(figures/(.+?)\)", section))
        assert {path.name for path in tmp_path.iterdir()} == figures
        assert all((ROOT / "docs/figures" / figure).is_file() for figure in figures)
        return Result(capsys.readouterr().out, section, variables)

    return run


def test_every_script_has_a_test():
    scripts = {path.stem for path in (ROOT / "examples").glob("*.py")} - {"common", "baselines"}
    assert {f"test_{name}" for name in scripts} <= set(globals())
    # A script's folder comes first on the path, where such a name would break every other script.
    assert not scripts & sys.stdlib_module_names


def test_gallery(run):
    assert_tables_match(run("gallery"), rel=0.25)


def test_what_is_a_portrait(run):
    assert_tables_match(run("what_is_a_portrait"))


def test_first_study(run):
    assert_tables_match(run("first_study"), abs=0.02)


def test_mice(run, shared):
    assert_tables_match(run("mice", shared / "data"))


def test_first_portraits(run, shared):
    assert_tables_match(run("first_portraits", shared / "data"))


def test_random_graphs(run):
    result = run("random_graphs")
    assert_tables_match(result, abs=0.05)
    largest = result.variables["pairs"]
    assert max(largest["ER, ER"].max(), largest["BA, BA"].max()) < largest["ER, BA"].min() < 0.6


def test_rewiring(run):
    result = run("rewiring")
    assert_tables_match(result, abs=0.02)
    er_random, er_swapped, _, _ = (np.array(row[1:]) for row in result.variables["rows"])
    assert abs(er_random - er_swapped).max() < 0.01


def test_multiplex(run, shared):
    result = run("multiplex", shared / "data")
    assert_tables_match(result)
    assert "| suppressive, synthetic | 0.681 | 0.553 |" in result.text
    assert "| additive, synthetic | 0.470 | 0.365 |" in result.text
    pairs = json.loads((shared / "expected/divergences.json").read_text())["multiplex"]
    assert len(pairs) == 24
    for pair in pairs:
        matrices = result.variables["results"][pair["file"].removesuffix("_multiplex.edges")]
        i, j = pair["layers"]
        for measure in ("js", "js-2018"):
            assert matrices[measure][i - 1, j - 1] == pytest.approx(pair[measure], abs=1e-12)


def test_temporal(run, shared):
    assert_tables_match(run("temporal", shared / "data"))


def test_cayley_tree(run):
    result = run("cayley_tree")
    assert_tables_match(result)
    assert "number of labellings: True" in result.text


def test_best_model(run, shared):
    assert_tables_match(run("best_model", shared / "data"))


def test_simple_counts(run, shared):
    """The smallest networks alone: both rows count each of them once."""
    paper, simple = map(
        numbers, rows(run("simple_counts", shared / "data", "--max-edges", 100).text)[2:]
    )
    assert paper[0] == simple[0] == sum(paper[1:5]) == sum(simple[1:5]) > 0
    assert simple[5] <= paper[5]


def test_classify(run, shared):
    """One set, with fewer folds and trees than the page's, so a mean may be off by its spread."""
    result = run("classify", shared / "data", "--sets", "ENZYMES", "--folds", 4, "--trees", 40)
    printed, stated = (
        np.array([numbers(row)[:2] for row in rows(text)[2:]])
        for text in (result.text, result.section)
    )
    assert (abs(printed[:, 0] - stated[:, 0]) <= stated[:, 1] + 0.1).all()
    assert printed[:, 0].argmax() == 0
