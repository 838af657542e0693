"""The command line."""

import csv
import gzip
import io
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from typing import get_args

import networkx as nx
import numpy as np
import pytest

import netportrait
from netportrait import Portrait, pairwise_divergence, read_graph, read_graphs
from netportrait._cli import main, output, parser, reading
from netportrait._read.options import Format
from netportrait._types import Measure, Model

ROOT = Path(__file__).parents[1]
RING, SMALL_WORLD = "examples/networks/ring.edges", "examples/networks/small-world.edges"
PROGRAM = [sys.executable, "-m", "netportrait"]


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Runs a command line beside a copy of examples/, and returns its stdout or its error."""
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)

    def run(line, status=0):
        try:
            found = main(shlex.split(line))
        except SystemExit as exit:
            found = exit.code
        out, run.stderr = capsys.readouterr()
        assert found == status, run.stderr
        return run.stderr.splitlines()[-1] if status else out

    return run


def rows_of(text):
    return list(csv.reader(io.StringIO(text)))


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda p: p.name
)
def test_the_examples_in_the_docs(run, page):
    """Each `$ netportrait` line prints what follows it, if anything does; `...` is any text."""
    blocks = "".join(re.findall(r"```console\n(.*?)```", page.read_text("utf-8"), re.DOTALL))
    for line, shown in re.findall(r"(?m)^\$ (?:\S*/)?netportrait (.*)\n((?:[^$].*\n)*)", blocks):
        if "netportrait: error" in shown:
            run(line, status=1)
            printed = [run.stderr]
        else:
            out = run(line)
            printed = [out, run.stderr + out]
        pattern = ".*".join(map(re.escape, shown.strip().split("...")))
        assert not shown or any(re.fullmatch(pattern, p.strip(), re.DOTALL) for p in printed), (
            printed
        )


def test_choices_match_those_of_python():
    assert [list(get_args(Measure.__value__)), list(get_args(Format.__value__))] == [
        parser.MEASURES,
        reading.FORMATS,
    ]
    assert set(parser.MODELS) == set(get_args(Model.__value__))


@pytest.mark.parametrize("command", parser.COMMANDS)
def test_help_has_examples_that_parse(run, command):
    examples = re.findall(r"(?m)^  netportrait (.*)", run(f"{command} --help"))
    assert examples
    for words in map(shlex.split, examples):
        assert parser.parser_for(words).parse_args(words).command == command


def test_help_does_not_load_numpy():
    program = [sys.executable, "-X", "importtime", *PROGRAM[1:], "compare", "--help"]
    assert "numpy" not in subprocess.run(program, capture_output=True, text=True, check=True).stderr


@pytest.mark.parametrize(
    ("flags", "options"),
    [
        ("", {}),
        ("-d -m ks", {"directed": True, "measure": "ks"}),
        ("--resolution 4 --sources 9 --seed 2", {"resolution": 4, "sources": 9, "rng": 2}),
    ],
)
def test_two_networks_give_one_number(run, flags, options):
    expected = netportrait.portrait_divergence(RING, SMALL_WORLD, **options)
    assert float(run(f"compare {RING} {SMALL_WORLD} {flags}")) == pytest.approx(expected, abs=1e-11)
    assert [line.split(":")[0] for line in run.stderr.splitlines()] == [RING, SMALL_WORLD]


@pytest.mark.parametrize(
    ("flags", "reading", "options"),
    [
        ("-w minutes", {"weight": "minutes"}, {}),
        ("--weighted --reciprocal --bins 3", {"weight": True, "reciprocal": True}, {"bins": 3}),
        ("--weighted --bins 0,20,inf", {"weight": True}, {"bins": [0, 20, np.inf]}),
        (
            "--weighted --bins fd --binning shared",
            {"weight": True},
            {"bins": "fd", "binning": "shared"},
        ),
    ],
)
def test_weighted_layers(run, flags, reading, options):
    found = json.loads(
        run(f"compare examples/transport.csv --by mode --output-format json {flags}")
    )
    layers = read_graphs("examples/transport.csv", by="mode", **reading)
    assert found["labels"] == list(layers)
    assert found["matrix"] == pairwise_divergence(layers, **options).tolist()


def test_a_folder_gives_a_matrix_and_a_figure(run):
    assert run("compare examples/networks -q -o m.csv --plot m.png --cluster") == run.stderr == ""
    header, *rows = rows_of(Path("m.csv").read_text())
    assert header == ["network", "random", "ring", "small-world"]
    expected = pairwise_divergence(read_graphs("examples/networks"))
    assert [list(map(float, row[1:])) for row in rows] == expected.tolist()
    assert Path("m.png").read_bytes().startswith(b"\x89PNG")


def test_files_of_one_name_keep_labels_of_their_own(run):
    shutil.copy(RING, "ring.txt")
    found = json.loads(run(f"compare {RING} ring.txt ring.txt --output-format json"))
    assert found["labels"] == [RING, "ring.txt", "ring.txt'"]


def test_consecutive_against_and_by_distance(run):
    weeks = read_graphs("examples/messages.csv", by="date", window="7d")
    run("compare examples/messages.csv --by date --window 7d --consecutive -o s.json --plot s.svg")
    steps = [step["divergence"] for step in json.loads(Path("s.json").read_text())]
    assert steps == netportrait.consecutive_divergence(weeks).tolist()

    rows = rows_of(run(f"compare examples/networks --against {RING} --output-format csv"))
    assert (rows[0], rows[2]) == (["network", "ring"], ["ring", "0.0"])
    rows = rows_of(run(f"compare {RING} {SMALL_WORLD} --by-distance --output-format csv"))
    assert sum(float(row[1]) for row in rows[1:]) == pytest.approx(
        float(rows_of(run(f"compare {RING} {SMALL_WORLD}"))[0][0])
    )


def test_saved_portraits(run):
    assert re.search(r"diameter +15", run(f"portrait {RING} -o ring.portrait --plot ring.pdf"))
    assert Portrait.load("ring.portrait") == netportrait.portrait(RING)
    assert run(f"compare ring.portrait {SMALL_WORLD}") == run(f"compare {RING} {SMALL_WORLD}")
    run("portrait ring.portrait -o cells.csv")
    assert rows_of(Path("cells.csv").read_text())[:2] == [
        ["distance", "k", "nodes"],
        ["0", "1", "60"],
    ]
    assert "needs the network" in run("onion ring.portrait", status=1)


def test_a_file_holds_what_its_extension_promises(run):
    run(f"portrait {RING} -o b.npy")
    assert np.array_equal(np.load("b.npy"), netportrait.portrait(RING).to_numpy())
    run(f"portrait {RING} -o b.txt")
    assert np.loadtxt("b.txt", skiprows=1)[0].tolist() == [0, 1, 60]
    run(f"compare {RING} {SMALL_WORLD} -o d.tsv")
    assert Path("d.tsv").read_text().startswith("network\tring\tsmall-world\nring\t0.0\t0.83")
    assert ".portrait file" in run(f"portrait {RING} -o b.npz", status=1)
    assert ".csv, .tsv or .json" in run(f"sample {RING} -o s.graphml", status=1)
    assert not any(map(os.path.exists, ["b.npz", "s.graphml"]))
    run(f"onion {RING} -o o.log --output-format csv")
    assert Path("o.log").read_text().startswith("node,degree")


def test_a_dask_scheduler(run):
    from distributed import LocalCluster

    line = "compare examples/networks --output-format csv"
    settings = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": None}
    with LocalCluster(n_workers=1, processes=False, **settings) as cluster:
        assert run(f"{line} --scheduler {cluster.scheduler_address}") == run(line)
        assert cluster.scheduler.n_tasks > 0


def test_a_malformed_scheduler_address_ends_the_program():
    line = [*PROGRAM, "compare", RING, SMALL_WORLD, "-q", "--scheduler", "http://127.0.0.1"]
    done = subprocess.run(line, cwd=ROOT, capture_output=True, text=True, timeout=60, check=False)
    assert done.returncode == 1
    assert "--scheduler takes an address like" in done.stderr


@pytest.mark.parametrize("name", ["cells.csv", "cells.tsv", "cells.txt"])
def test_the_cells_of_a_portrait_are_not_taken_for_edges(run, name):
    run(f"portrait {RING} -o {name}")
    assert "cells of a portrait" in run(f"compare {name} {RING}", status=1)


def test_onion_models_and_null_test_equal_the_functions(run):
    nodes = json.loads(run(f"onion {SMALL_WORLD} --output-format json --plot o.png"))
    assert [node["layer"] for node in nodes] == netportrait.onion_decomposition(
        SMALL_WORLD
    ).layer.tolist()
    records = json.loads(
        run(f"models {SMALL_WORLD} --mean-field --output-format json --plot m.png")
    )
    selection = netportrait.select_model(SMALL_WORLD, mean_field=True)
    assert {r["model"]: r["total"] for r in records} == {m: s.total for m, s in selection.items()}
    assert [r["model"] for r in records if r["best"]] == [selection.best]
    test = json.loads(
        run(f"null-test {RING} {SMALL_WORLD} -n 19 --seed 3 --output-format json --plot n.png")
    )
    assert test == netportrait.null_test(RING, SMALL_WORLD, n_resamples=19, rng=3).to_dict()


def test_a_size_of_many_thousand_digits_prints(run):
    nx.write_edgelist(nx.cycle_graph(3000), "big.txt")
    assert re.search(r"about \d\.\d+e\+\d{4}", run("models big.txt --models cm --exact-size"))


@pytest.mark.parametrize("name", ["out.edges", "out.csv"])
@pytest.mark.parametrize("directed", [False, True])
def test_samples_read_back_whole(run, name, directed):
    graph = nx.gnm_random_graph(20, 8, seed=1, directed=directed)
    nx.set_edge_attributes(graph, 1 / 3, "weight")
    nx.write_gml(nx.relabel_nodes(graph, lambda node: f'Doe, "{node}"'), "in.gml")
    run(f"sample in.gml --model er --weighted -n 2 --seed 5 -o {name}")
    expected = netportrait.sample("in.gml", "er", weight=True, size=2, rng=5)
    for found, drawn in zip(
        read_graphs(name, by="sample", weight=True).values(), expected, strict=True
    ):
        assert (set(found.labels), found.directed) == (set(drawn.labels), directed)
        assert netportrait.portrait(found) == netportrait.portrait(drawn)


def test_labels_stay_text(run):
    Path("odd.csv").write_text('source,target\n=1+1,@x\n@x,"a\x1b[2Jb"\n-5,@x\n')
    nodes = [row[0] for row in rows_of(run("onion odd.csv --output-format csv"))[1:]]
    assert nodes == ["'=1+1", "'@x", "a\x1b[2Jb", "-5"]
    assert "\x1b" not in run("onion odd.csv")
    assert json.loads(run("onion odd.csv --output-format json"))[0]["node"] == "=1+1"


def test_json_has_no_bare_infinity():
    assert output._finite({"z": [float("inf"), 1.0]}) == {"z": ["inf", 1.0]}


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (f"compare {RING} absent.txt", "absent.txt: No such file"),
        (f"compare {RING}", "only one network.*--by$"),
        (f"compare {RING} wide.txt", 'wide.txt, line 1: .*--columns "layer,source'),
        (f"compare {RING} half.txt", "half.txt: .*--undirected .*--directed "),
        (f"compare {RING} {RING} --reciprocal", "--reciprocal needs weights.*--weight$"),
        (f"compare {RING} {RING} --sources 5", "--resolution"),
        (f"compare {RING} {RING} -o {RING}", "also an input"),
        (f"compare {RING} {RING} -o absent/x.csv", "folder does not exist"),
        (f"compare {RING} {RING} --plot x.doc", r"\.png, \.pdf or \.svg"),
        (f"onion {RING} -d", "--undirected"),
        ("portrait examples/networks", "takes one network, and there are 3"),
    ],
)
def test_errors_are_one_line_in_the_words_of_the_command_line(run, line, message):
    Path("wide.txt").write_text("1 1 2 1\n1 2 3 1\n")
    np.savetxt("half.txt", np.triu(np.ones((5, 5)), 1))
    assert re.match(f"netportrait: error: .*{message}", run(line + " -q", status=1))
    assert run.stderr.count("\n") == 1


def test_bad_usage_is_one_line(run):
    assert "--bins" in run(f"compare {RING} --bins many", status=2)
    assert run.stderr.count("\n") == 1


def test_a_failed_write_leaves_the_old_file(tmp_path):
    def rows():
        yield [1]
        raise KeyboardInterrupt

    path = tmp_path / "old.csv"
    path.write_text("old")
    with pytest.raises(KeyboardInterrupt):
        output.write(output.Result(["x"], rows(), dict), str(path), None)
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "old")


def test_standard_input():
    packed = gzip.compress((ROOT / RING).read_bytes())
    found = subprocess.run(
        [*PROGRAM, "compare", "-", ROOT / RING], input=packed, capture_output=True
    )
    assert (found.returncode, float(found.stdout)) == (0, 0)


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX pipes")
def test_a_closed_pipe_is_quiet():
    reader, writer = os.pipe()
    os.close(reader)
    found = subprocess.run(
        [*PROGRAM, "onion", "-q", ROOT / RING], stdout=writer, stderr=subprocess.PIPE
    )
    os.close(writer)
    assert (found.returncode, found.stderr) == (141, b"")


@pytest.mark.parametrize("is_terminal", [False, True])
def test_a_bar_shows_on_a_terminal_only(run, monkeypatch, is_terminal):
    monkeypatch.setattr(output, "_BAR_DELAY", -1)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: is_terminal)
    monkeypatch.setenv("TERM", "xterm")
    assert read_graph(RING).num_nodes == len(run(f"onion {RING}").splitlines()) - 1
    assert ("%" in run.stderr) == is_terminal
