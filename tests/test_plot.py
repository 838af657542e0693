"""The pictures show the numbers that they are given."""

import inspect
import io
from datetime import date
from typing import get_args

import matplotlib
import numpy as np
import pandas as pd
import pytest
import rustworkx as rx
from matplotlib.colors import LogNorm
from matplotlib.figure import Figure
from scipy.spatial.distance import pdist

import netportrait
from netportrait import Graph, plot
from netportrait._types import Measure
from netportrait.plot._axes import quantity

KARATE, STAR = rx.generators.karate_club_graph(), rx.generators.star_graph(5)
BLOCKS = np.array([[0, 9, 1, 9], [9, 0, 9, 1], [1, 9, 0, 9], [9, 1, 9, 0]]) / 10


@pytest.fixture
def ax():
    """Axes that must render once the test has drawn on them."""
    axes = Figure((3, 3), dpi=30).add_subplot()
    yield axes
    axes.figure.savefig(io.BytesIO())


def ticks(axis):
    return [label.get_text() for label in axis.get_ticklabels()]


def test_a_portrait_has_logarithmic_colours_and_white_for_zero(ax):
    assert plot.portrait(KARATE, ax=ax) is ax
    (mesh,) = ax.collections
    expected = netportrait.portrait(KARATE).to_numpy()
    assert np.array_equal(mesh.get_array().filled(0), expected)
    assert np.array_equal(mesh.get_array().mask, expected == 0)
    assert isinstance(mesh.norm, LogNorm)
    assert mesh.cmap.get_bad().tolist() == [1, 1, 1, 1]


def test_a_wide_and_tall_portrait_is_merged_into_few_cells(ax):
    edges = [(node, node + 1) for node in range(700)] + [(0, leaf) for leaf in range(701, 3000)]
    plot.portrait(Graph.from_edges(edges), ax=ax)
    cells = ax.collections[0].get_array()
    assert max(cells.shape) <= 240
    assert np.allclose(cells.sum(axis=1), 3000)


def test_a_weighted_portrait_shows_its_bin_edges(ax):
    graph = Graph.from_edges([(0, 1), (1, 2)], weights=[1, 2])
    plot.portrait(netportrait.portrait(graph, bins=[0, 1.5, np.inf]), ax=ax)
    assert ticks(ax.yaxis) == ["0", "1.5", "inf"]


def test_clustering_moves_labels_with_their_values(ax):
    plot.matrix(BLOCKS[np.triu_indices(4, 1)], "abcd", cluster=True, ax=ax)
    order = ["abcd".index(name) for name in ticks(ax.yaxis)]
    assert set(order[:2]) in ({0, 2}, {1, 3})
    assert ticks(ax.xaxis) == ticks(ax.yaxis)
    assert np.array_equal(ax.images[0].get_array(), BLOCKS[np.ix_(order, order)])


def test_a_square_between_two_collections_keeps_its_columns(ax):
    values = np.array([[1, 2, 3], [9, 8, 7], [1, 2, 4]]) / 10
    plot.matrix(values, "abc", cluster=True, ax=ax)
    order = ["abc".index(name) for name in ticks(ax.yaxis)]
    assert abs(order.index(0) - order.index(2)) == 1
    assert ticks(ax.xaxis) == ["0", "1", "2"]
    assert np.array_equal(ax.images[0].get_array(), values[order])


def test_labels_are_not_mathematics(ax):
    names = ["$x$", r"$\broken{$"]
    plot.matrix([[0, np.inf], [np.inf, 0]], names, ax=ax)
    with matplotlib.rc_context({"svg.fonttype": "none"}):
        ax.figure.savefig(svg := io.StringIO(), format="svg")
    assert all(svg.getvalue().count(f">{name}<") == 2 for name in names)


def test_the_wrong_number_of_labels(ax):
    with pytest.raises(ValueError, match="2 labels for 4"):
        plot.matrix(BLOCKS, "ab", ax=ax)


def test_series(ax):
    plot.series([0.5, 0.25], ["May", "June"], ax=ax)
    assert (ax.lines[0].get_ydata().tolist(), ticks(ax.xaxis)) == ([0.5, 0.25], ["May", "June"])


def test_two_series_on_the_same_axes_both_show(ax):
    plot.series([0.1, 0.2], ax=ax)
    assert ax.get_ylim()[0] == 0
    plot.series([0.9, 0.8], ax=ax)
    assert ax.get_ylim()[0] == 0 < 0.9 < ax.get_ylim()[1]
    assert ax.lines[0].get_color() != ax.lines[1].get_color()


def test_a_series_of_zeros_has_no_negative_axis(ax):
    assert plot.series([0, 0], ax=ax).get_ylim()[0] == 0


def test_the_wrong_kind_of_result_is_named(ax):
    with pytest.raises(ValueError, match=r"series of divergences, not the shape \(4, 4\)"):
        plot.series(BLOCKS, ax=ax)
    with pytest.raises(TypeError, match=r"result of netportrait\.null_test, not PyGraph"):
        plot.null_test(KARATE, ax=ax)


def test_a_series_takes_the_labels_of_its_networks(ax):
    plot.series([0.5, 0.25], dict.fromkeys(["April", "May", "June"]), ax=ax)
    assert ticks(ax.xaxis) == ["May", "June"]
    with pytest.raises(ValueError, match="4 labels for 2 values"):
        plot.series([0.5, 0.25], "abcd", ax=ax)


def test_a_fixed_scale_and_no_colour_bar(ax):
    plot.matrix(BLOCKS, vmax=0.05, colorbar=False, ax=ax)
    plot.portrait(rx.generators.path_graph(4), colorbar=False, ax=ax)
    assert (ax.images[0].get_clim(), ax.figure.axes) == ((0, 0.05), [ax])


def test_the_spectrum_has_a_line_for_each_core(ax):
    onion = netportrait.onion_decomposition(KARATE)
    plot.onion_spectrum(onion, ax=ax)
    assert [line.get_label() for line in ax.lines] == ["1", "2", "3", "4"]
    assert np.array_equal(np.concatenate([line.get_ydata() for line in ax.lines]), onion.spectrum())


def test_stacks_add_up_to_the_totals(ax):
    selection = netportrait.select_model(KARATE)
    plot.models(selection, terms=True, ax=ax)
    tops = [bar.get_y() + bar.get_height() for bar in ax.containers[-1]]
    assert tops == pytest.approx([length.total for length in selection.values()])


@pytest.mark.parametrize("graphs", [[KARATE], [STAR], [STAR, rx.generators.complete_graph(20)]])
def test_a_null_distribution_holds_every_sample_and_the_observed_value(ax, graphs):
    # This measure has no upper bound.
    result = netportrait.null_test(*graphs, measure="bhattacharyya", n_resamples=19, rng=1)
    plot.null_test(result, ax=ax)
    assert sum(bar.get_height() for bar in ax.patches) == 19
    assert ax.lines[0].get_xdata()[0] == result.statistic


@pytest.mark.parametrize("name", plot.__all__)
def test_each_signature_can_be_shown(name):
    assert "ax" in str(inspect.signature(getattr(plot, name)))


def test_colours_span_the_values_off_the_diagonal(ax):
    plot.matrix(BLOCKS, measure="Cramer", ax=ax)
    (image,) = ax.images
    assert image.get_clim() == (0.1, 0.9)
    assert np.array_equal(image.get_array().mask, np.eye(4))
    assert image.colorbar.ax.get_ylabel() == "Cramér distance"


def test_every_measure_has_a_name_of_its_own():
    measures = get_args(Measure.__value__)
    assert len({quantity(measure) for measure in measures}) == len(measures)


@pytest.mark.parametrize("kind", [dict, pd.Series])
def test_groups_are_matched_by_label_and_stand_together(ax, kind):
    groups = kind({"d": "$y$", "c": "_x", "b": "$y$", "a": "_x"})
    plot.matrix(BLOCKS, "abcd", groups=groups, ax=ax)
    assert ticks(ax.yaxis) == ticks(ax.xaxis) == [*"acbd"]
    legend = ax.get_legend()
    assert [text.get_text() for text in legend.get_texts()] == ["_x", "$y$"]
    assert not any(text.get_parse_math() for text in legend.get_texts())
    colours = [patch.get_facecolor() for patch in legend.get_patches()]
    strip = ax.child_axes[0].images[0].get_array()
    assert np.allclose(strip[:, 0], np.repeat(colours, 2, axis=0))


def test_a_dendrogram_joins_the_columns_at_their_distances(ax):
    plot.matrix(BLOCKS, "abcd", dendrogram=True, ax=ax)
    brackets = ax.child_axes[0].collections[0].get_segments()
    joins = sorted((*sorted(bracket[1:3, 0]), bracket[1, 1]) for bracket in brackets)
    assert np.allclose(joins, [(0, 1, 0.1), (0.5, 2.5, 0.9), (2, 3, 0.1)])
    with pytest.raises(ValueError, match="symmetric matrix"):
        plot.matrix(BLOCKS[:3], dendrogram=True, ax=ax)


@pytest.mark.parametrize("count", [2, 12, 250])
def test_a_map_of_points_in_a_plane_keeps_their_distances(ax, count):
    points = np.random.default_rng(1).normal(size=(count, 2)) * [3, 1]
    groups = np.arange(count) >= count // 2
    plot.collection(pdist(points), groups=groups, ax=ax)
    drawn = np.vstack([dots.get_offsets() for dots in ax.collections])
    assert np.allclose(pdist(drawn), pdist(points))
    assert [text.get_text() for text in ax.get_legend().get_texts()] == ["False", "True"]
    share = drawn[:, 0].var() / drawn.var(axis=0).sum()
    assert ax.get_xlabel().endswith(f"({share:.0%})")


def test_a_map_names_a_few_networks_and_refuses_infinite_distances(ax):
    plot.collection(np.zeros((3, 3)), "abc", ax=ax)
    assert [text.get_text() for text in ax.texts] == [*"abc"]
    with pytest.raises(ValueError, match="'a' and 'c' is inf"):
        plot.collection([1, np.inf, 1], "abc", ax=ax)


def test_a_difference_counts_empty_shells_past_the_shorter_portrait(ax):
    plot.difference(rx.generators.path_graph(3), rx.generators.complete_graph(4), ax=ax)
    expected = np.array([[0, 0, 0, 0], [0, 2, 1, -3], [-2, 2, 0, 0]]) / 3
    (mesh,) = ax.collections
    assert np.allclose(mesh.get_array().filled(0), expected)
    assert mesh.get_clim() == (-1, 1)


def test_a_difference_needs_the_same_bins(ax):
    graph = Graph.from_edges([(0, 1), (1, 2)], weights=[1, 2])
    coarse, fine = (netportrait.portrait(graph, bins=bins) for bins in ([0, 1, 9], [0, 2, 9]))
    with pytest.raises(ValueError, match="bin"):
        plot.difference(coarse, fine, ax=ax)


@pytest.mark.parametrize(
    "as_time",
    [
        int,
        str,
        lambda day: f"2026-03-{day:02}",
        lambda day: date(2026, 3, day),
        lambda day: np.datetime64(f"2026-03-{day:02}T00:00:00", "ns"),
        lambda day: pd.Timestamp(2026, 3, day, tz="UTC"),
    ],
)
def test_times_are_spaced_truly_and_gaps_break_the_line(ax, as_time):
    plot.series([0.1, 0.2, 0.3, 0.4], map(as_time, [4, 5, 6, 9, 10]), ax=ax)
    points, line = ax.lines
    assert np.diff(points.get_xydata()[:, 0]).tolist() == [1, 3, 1]
    assert np.array_equal(line.get_ydata(), [0.1, 0.2, np.nan, 0.3, 0.4], equal_nan=True)


def test_months_have_no_gaps_and_unordered_numbers_are_names(ax):
    plot.series([1, 2, 3], [f"2026-0{month}-01" for month in range(1, 5)], ax=ax)
    assert len(ax.lines) == 1
    ax.clear()
    plot.series([1, 2, 3], [7, 3, 5], ax=ax)
    assert ticks(ax.xaxis) == ["7", "3", "5"]


def test_models_show_their_bits_above_the_best(ax):
    selection = netportrait.select_model(KARATE)
    plot.models(selection, ax=ax)
    excess = [length.total - selection[selection.best].total for length in selection.values()]
    assert [bar.get_height() for bar in ax.patches] == pytest.approx(excess)
