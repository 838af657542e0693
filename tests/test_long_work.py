"""Ctrl-C, progress, threads, forks and memory, for every call that can run long."""

import _thread
import multiprocessing
import os
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache

import numpy as np
import pytest
import rustworkx as rx

import netportrait
from netportrait import Graph, portrait


@cache
def random_graph(n, weighted=False):
    rng = np.random.default_rng(n)
    return Graph.from_edges(
        rng.integers(n, size=(4 * n, 2)), weights=rng.random(4 * n) if weighted else None
    )


def small_job(_=None):
    return portrait(random_graph(2000)), portrait(random_graph(300, weighted=True))


# Each would take many seconds.
LONG_CALLS = {
    "flood": lambda **work: portrait(random_graph(300_000), **work),
    "wave": lambda **work: portrait(rx.generators.grid_graph(500, 500), **work),
    "tree": lambda **work: portrait(rx.generators.path_graph(400_000), **work),
    "lengths": lambda **work: portrait(random_graph(50_000, weighted=True), **work),
    "pairs": lambda **work: netportrait.pairwise_divergence(
        [portrait(random_graph(5000))] * 3000, **work
    ),
    "estimate": lambda **work: netportrait.estimate_divergence(
        random_graph(300_000), random_graph(50_000), tolerance=1e-4, **work
    ),
    "pair bins": lambda **work: netportrait.pairwise_divergence(
        [random_graph(300, weighted=True)] * 200, **work
    ),
    "exact size": lambda **work: netportrait.ensemble_size(
        random_graph(5000), "lcm", max_seconds=1e9, **work
    ),
    "sample": lambda **work: netportrait.sample(random_graph(300_000), "lcm", size=20, **work),
    "rewire": lambda **work: netportrait.rewire(random_graph(5000), 10**10, **work),
    "group test": lambda **work: netportrait.group_test(
        np.ones(499_500), [0, 1] * 500, measure="precomputed", n_resamples=10**7, **work
    ),
    "node test": lambda **work: netportrait.node_test(
        [random_graph(300)] * 100, [0, 1] * 50, n_resamples=10**7, **work
    ),
    "null test": lambda **work: netportrait.null_test(random_graph(50_000), **work),
}


@pytest.fixture
def ctrl_c_enabled():
    """A process that was started in the background inherits an ignored SIGINT."""
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, previous)


@pytest.mark.usefixtures("ctrl_c_enabled")
@pytest.mark.parametrize("name", LONG_CALLS)
def test_ctrl_c_stops_the_work_and_the_next_call_is_good(name):
    expected, pressed = small_job(), []

    def press():
        pressed.append(time.monotonic())
        _thread.interrupt_main()

    # The timer can only fire if the GIL is free. The first report shows that the work is under way.
    timer = threading.Timer(0.2, press)
    with pytest.raises(KeyboardInterrupt):
        LONG_CALLS[name](progress=lambda done: done < 1 and timer.ident is None and timer.start())
    # The promise is half a second; this leaves room for a busy machine.
    assert time.monotonic() - pressed[0] < 2
    assert small_job() == expected


@pytest.mark.parametrize("name", LONG_CALLS)
def test_an_error_in_the_callback_stops_the_work(name):
    with pytest.raises(ZeroDivisionError):
        LONG_CALLS[name](progress=lambda done: 1 / 0)


def test_an_error_stops_the_last_task_of_a_thread_executor(monkeypatch):
    def interrupted(future):
        while not future.running():
            time.sleep(0.01)
        raise KeyboardInterrupt

    monkeypatch.setattr(Future, "result", interrupted)
    graph = random_graph(300_000)
    with ThreadPoolExecutor(1) as executor:
        with pytest.raises(KeyboardInterrupt):
            portrait(graph, executor=executor)
        pressed = time.monotonic()
    assert time.monotonic() - pressed < 2


def test_progress_rises_to_one():
    for call in (
        portrait,
        lambda graph, **work: netportrait.pairwise_divergence([graph] * 3, **work),
    ):
        reported = []
        call(random_graph(20_000), progress=reported.append, threads=1)
        assert len(reported) > 1
        assert reported == sorted(reported)
        assert reported[-1] == 1


def test_a_bar_leaves_standard_output_alone(capsys):
    assert portrait(random_graph(2000), progress=True) == small_job()[0]
    assert netportrait.portraits([random_graph(2000)], progress=True) == [small_job()[0]]
    assert capsys.readouterr().out == ""


def test_many_python_threads_at_once():
    expected = small_job()
    with ThreadPoolExecutor(16) as pool:
        assert list(pool.map(small_job, range(48))) == [expected] * 48


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
@pytest.mark.parametrize(
    "method", sorted({"fork", "forkserver", "spawn"} & {*multiprocessing.get_all_start_methods()})
)
def test_workers_started_after_a_parallel_call(method):
    expected = small_job()
    with multiprocessing.get_context(method).Pool(2) as pool:
        assert pool.map_async(small_job, range(4)).get(timeout=120) == [expected] * 4


@pytest.mark.skipif(sys.platform != "linux", reason="the address space limit is Linux's")
def test_a_result_too_large_for_memory_is_an_error():
    program = """
import resource, pytest
from netportrait import *
resource.setrlimit(resource.RLIMIT_AS, (4 * 10**9,) * 2)
broom = portrait(Graph.from_edges([(min(v - 1, 9_999), v) for v in range(1, 110_000)]))
with pytest.raises(MemoryError, match="dense portrait needs 8.0 GB"):
    broom.to_numpy()
assert broom.to_scipy().shape == (10_001, 100_002)
with pytest.raises(MemoryError, match="matrix of divergences needs 80.0 GB"):
    pairwise_divergence([portrait(Graph.from_edges([(0, 1)]))] * 100_000)
"""
    environment = {**os.environ, "OPENBLAS_NUM_THREADS": "1"}
    subprocess.run([sys.executable, "-c", program], check=True, env=environment)
