"""Public functions explain themselves, and the layers point one way."""

import ast
import inspect
import re
import subprocess
import sys
from graphlib import TopologicalSorter
from pathlib import Path
from xml.etree import ElementTree

import pytest
import rustworkx as rx

import netportrait
from netportrait import plot

ROOT = Path(__file__).parent.parent
PUBLIC = [getattr(netportrait, name) for name in netportrait.__all__]
FUNCTIONS = [*filter(inspect.isfunction, PUBLIC), *(getattr(plot, name) for name in plot.__all__)]


@pytest.mark.parametrize("function", FUNCTIONS, ids=lambda function: function.__qualname__)
def test_a_function_lists_and_explains_its_keywords(function):
    parameters = inspect.signature(function).parameters
    assert not any(p.kind is p.VAR_KEYWORD for p in parameters.values())
    text = inspect.getdoc(function)
    explained, rest = text.split("Parameters\n---")[1].split("Returns\n---")
    assert ">>>" in rest
    assert {*parameters} <= {*re.findall(r"\w+", " ".join(re.findall(r"(?m)^\w.*", explained)))}


@pytest.mark.parametrize("kind", list(filter(inspect.isclass, PUBLIC)), ids=lambda k: k.__name__)
def test_methods_have_signatures_and_docstrings(kind):
    for name in (name for name in vars(kind) if not name.startswith("_")):
        if callable(method := getattr(kind, name)):
            assert inspect.signature(method).return_annotation is not inspect.Signature.empty
            assert method.__doc__


def imports(tree):
    """The modules that run when this one does, or when one of its functions does."""
    for node in ast.iter_child_nodes(tree):
        if isinstance(node, ast.ImportFrom):
            yield from ((node.module, alias.name) for alias in node.names)
        elif not (isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"):
            yield from imports(node)


def test_no_modules_import_each_other_in_a_circle():
    source = ROOT / "python"
    paths = {
        ".".join(path.relative_to(source).with_suffix("").parts).removesuffix(".__init__"): path
        for path in source.rglob("*.py")
    }
    needs = {
        name: {
            f"{module}.{member}" if f"{module}.{member}" in paths else module
            for module, member in imports(ast.parse(path.read_text("utf-8")))
        }
        for name, path in paths.items()
    }
    assert len(list(TopologicalSorter(needs).static_order())) >= len(paths)


def test_the_code_for_executors_loads_on_demand():
    program = """
import sys, netportrait
netportrait.pairwise_divergence([netportrait.Graph.from_edges([(0, 1)])] * 2)
assert not {"netportrait._distributed", "concurrent.futures", "matplotlib"} & {*sys.modules}
"""
    subprocess.run([sys.executable, "-c", program], check=True)


def test_no_message_in_the_crate_speaks_python():
    keyword = re.compile(r"(?m)^(?!\s*//).*\b(?:pass|with|out|or) [a-z_]+=.*")
    for path in (ROOT / "rust/netportrait/src").rglob("*.rs"):
        assert keyword.findall(path.read_text("utf-8")) == []


@pytest.mark.parametrize(("nodes", "cells"), [(1, 1), (3, 5), (5000, 91)])
def test_a_portrait_shows_itself_in_a_notebook(nodes, cells):
    graph = rx.generators.path_graph(nodes)
    portrait = netportrait.portrait(graph)
    figure = ElementTree.fromstring(portrait._repr_html_().replace("<br>", ""))
    assert len(figure.findall("svg/rect")) == cells
    assert f"{len(graph)} nodes" in figure.find("figcaption").text
