"""The pictures show the numbers that they are given."""

import io

import matplotlib
import numpy as np
import pytest
import rustworkx as rx
from matplotlib.colors import LogNorm
from matplotlib.figure import Figure

import netportrait
from netportrait import Graph, plot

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
    plot.models(selection, ax=ax)
    tops = [bar.get_y() + bar.get_height() for bar in ax.containers[-1]]
    assert tops == pytest.approx([length.total for length in selection.values()])


@pytest.mark.parametrize("graphs", [[KARATE], [STAR], [STAR, rx.generators.complete_graph(20)]])
def test_a_null_distribution_holds_every_sample_and_the_observed_value(ax, graphs):
    # This measure has no upper bound.
    result = netportrait.null_test(*graphs, measure="bhattacharyya", n_resamples=19, rng=1)
    plot.null_test(result, ax=ax)
    assert sum(bar.get_height() for bar in ax.patches) == 19
    assert ax.lines[0].get_xdata()[0] == result.statistic
