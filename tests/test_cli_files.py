"""The command line never writes over a file of its own run."""

import os
import subprocess
import sys

import pytest

from netportrait._cli import main

EDGES = "1 2\n2 3\n3 4\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in {
        "nets/a.txt": EDGES,
        "nets/b.txt": EDGES + "4 1\n",
        "TU/TU_A.txt": "1, 2\n2, 1\n3, 4\n4, 3\n",
        "TU/TU_graph_indicator.txt": "1\n1\n2\n2\n",
    }.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    os.link("nets/a.txt", "link.txt")
    before = {path: path.read_bytes() for path in tmp_path.rglob("*.*")}
    yield
    assert {path: path.read_bytes() for path in tmp_path.rglob("*.*")} == before


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("compare nets -o nets/a.txt", "also an input"),
        ("compare nets -o link.txt", "also an input"),
        ("compare TU -o TU/TU_graph_indicator.txt", "also an input"),
        ("compare nets/a.txt --against TU -o ./TU/TU_A.txt", "also an input"),
        ("compare nets -o x.png --output-format csv --plot ./x.png", "the same file"),
        ("onion link.txt -o nets/../X.png --output-format csv --plot x.png", "the same file"),
    ],
)
def test_a_destination_that_is_in_use(line, message, capsys):
    assert main(line.split()) == 1
    assert message in capsys.readouterr().err


def test_standard_input_that_comes_from_the_destination():
    with open("link.txt") as file:
        command = [sys.executable, "-m", "netportrait", "onion", "-", "-o", "link.txt"]
        assert b"also an input" in subprocess.run(command, stdin=file, capture_output=True).stderr


@pytest.mark.parametrize(("flags", "meaning"), [([], "lengths"), (["--reciprocal"], "strengths")])
def test_the_report_says_what_weights_were_taken_for(flags, meaning, capsys):
    assert main(["portrait", "link.txt", "--combine", "count", *flags]) == 0
    assert meaning in capsys.readouterr().err
