"""`group_test` and `node_test`: their values, their level, and the designs that they refuse."""

import json
import pickle
from concurrent.futures import ThreadPoolExecutor

import networkx as nx
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import rustworkx as rx
from scipy.sparse.csgraph import shortest_path
from scipy.spatial.distance import pdist, squareform

import netportrait as npt
from netportrait import group_test, node_test

GRAPHS = [rx.undirected_gnm_random_graph(30, 45 + 2 * seed, seed=seed) for seed in range(12)]
GROUPS = [*"aaabaabbcbcc"]
AGE = [31.0, 45, 27, 52, 38, 60, 24, 41, 35, 58, 49, 29]
SEX = [*"fmmffmfmfmmf"]
KEYS = [f"s{index}" for index in range(12)]
NAMED = dict(zip(KEYS, GRAPHS, strict=True))


def dummies(values):
    return np.equal.outer(values, np.unique(values)).astype(float)


def permanova(distances, groups, *covariates):
    """F and R², by McArdle and Anderson's hat matrices."""
    count = len(groups)
    centring = np.eye(count) - 1 / count
    gower = -0.5 * centring @ distances**2 @ centring
    reduced = np.column_stack([np.ones(count), *covariates])
    full = np.column_stack([reduced, dummies(groups)])
    before, after = (np.trace(x @ np.linalg.pinv(x) @ gower) for x in (reduced, full))
    low, high = map(np.linalg.matrix_rank, (reduced, full))
    statistic = (after - before) / (high - low) / ((gower.trace() - after) / (count - high))
    return statistic, (after - before) / gower.trace()


def figures(result):
    return pytest.approx((result.statistic, result.r_squared), rel=1e-9)


@pytest.mark.parametrize("measure", ["cramer", "js", "KS"])
def test_f_is_that_of_the_matrix_of_distances(measure):
    result = group_test(GRAPHS, GROUPS, measure=measure, rng=1)
    distances = npt.pairwise_divergence(GRAPHS, measure=measure)
    assert np.array_equal(result.distances, distances)
    assert permanova(distances, GROUPS) == figures(result)
    assert result.pvalue == (1 + (result.null_distribution >= result.statistic - 1e-9).sum()) / 1000
    for matrix in (distances, squareform(distances), pd.DataFrame(distances)):
        same = group_test(matrix, GROUPS, measure="precomputed", rng=1)
        assert np.array_equal(same.null_distribution, result.null_distribution)


def test_every_form_of_the_collection_gives_the_same():
    expected = group_test(GRAPHS, GROUPS, rng=1).to_dict()
    stack = np.array([rx.adjacency_matrix(graph) for graph in GRAPHS])
    with ThreadPoolExecutor(2) as executor:
        results = [
            group_test(iter(GRAPHS), iter(GROUPS), rng=1, threads=1),
            group_test([*npt.portraits(GRAPHS[:5]), *GRAPHS[5:]], np.array(GROUPS), rng=1),
            group_test(stack, pl.Series(GROUPS), rng=1, executor=executor),
            group_test(GRAPHS, pd.Series(GROUPS, KEYS, "category"), rng=np.random.default_rng(1)),
            pickle.loads(pickle.dumps(group_test(GRAPHS, pa.array(GROUPS), rng=1))),
        ]
    assert all(json.loads(json.dumps(result.to_dict())) == expected for result in results)


def test_progress_rises_to_one():
    for test in (group_test, node_test):
        test(GRAPHS, GROUPS, progress=(heard := []).append)
        assert heard == sorted(heard)
        assert heard[-1] == 1


@pytest.mark.parametrize("kind", [dict, pd.Series])
def test_columns_are_matched_by_key(kind):
    def shuffled(values):
        return kind(dict(sorted(zip([*KEYS, "other"], [*values, None], strict=True), key=str)))

    expected = group_test(GRAPHS, GROUPS, covariates=AGE, strata=SEX, rng=1)
    result = group_test(
        kind({key: npt.portrait(graph) for key, graph in NAMED.items()}),
        shuffled(GROUPS),
        covariates=shuffled(AGE),
        strata=shuffled(SEX),
        rng=1,
    )
    assert np.array_equal(result.null_distribution, expected.null_distribution)
    assert (result.labels, result.groups) == (tuple(KEYS), tuple(GROUPS))


IS_FEMALE = np.equal(SEX, "f")
TABLE = {"age": AGE, "sex": SEX}


@pytest.mark.parametrize(
    "covariates",
    [
        TABLE,
        pd.DataFrame(TABLE, KEYS)[::-1],
        pd.DataFrame({"age": AGE, "sex": IS_FEMALE}, KEYS).convert_dtypes(),
        pl.DataFrame(TABLE),
        pa.table(TABLE),
        np.column_stack([AGE, IS_FEMALE]),
        list(zip(AGE, SEX, strict=True)),
        dict(zip(KEYS, zip(AGE, SEX, strict=True), strict=True)),
        pd.DataFrame(TABLE, KEYS).to_dict("index"),
        pd.DataFrame(TABLE, KEYS).to_dict(),
    ],
    ids=lambda covariates: type(covariates).__name__,
)
def test_every_form_of_covariates(covariates):
    result = group_test(NAMED, GROUPS, covariates=covariates, n_resamples=1)
    assert permanova(result.distances, GROUPS, AGE, IS_FEMALE) == figures(result)


def test_numbers_of_a_categorical_type_are_categories():
    site = pd.Series([1, 2, 5] * 4)
    as_numbers = group_test(GRAPHS, GROUPS, covariates=site)
    assert permanova(as_numbers.distances, GROUPS, site) == figures(as_numbers)
    as_categories = group_test(GRAPHS, GROUPS, covariates=site.astype("category"))
    assert permanova(as_numbers.distances, GROUPS, dummies(site.values)) == figures(as_categories)


def test_strata_enter_the_model_only_with_covariates():
    plain = group_test(GRAPHS, GROUPS, strata=SEX)
    assert permanova(plain.distances, GROUPS) == figures(plain)
    adjusted = group_test(GRAPHS, GROUPS, strata=SEX, covariates=AGE)
    assert permanova(plain.distances, GROUPS, AGE, IS_FEMALE) == figures(adjusted)


def test_distances_from_centroids():
    points = np.random.default_rng(1).normal(size=(12, 3))
    centroids = np.array([points[np.equal(GROUPS, group)].mean(0) for group in GROUPS])
    result = group_test(pdist(points), GROUPS, measure="precomputed")
    assert np.allclose(result.centroid_distances, np.linalg.norm(points - centroids, axis=1))


def unequal_groups(rng):
    return rng.exponential(size=(30, 3)), np.arange(30) < 5, {}


def a_covariate_that_follows_the_groups(rng):
    groups = np.arange(30) < 12
    age = rng.normal(size=30) + 1.5 * groups
    return rng.normal(size=(30, 3)) + 2 * age[:, None], groups, {"covariates": age}


def pairs(rng):
    subjects = np.arange(30) // 2
    points = 4 * rng.normal(size=(15, 3))[subjects] + rng.normal(size=(30, 3))
    return points, np.arange(30) % 2, {"strata": subjects}


def pairs_and_a_covariate(rng):
    points, groups, design = pairs(rng)
    motion = 2 * rng.normal(size=15)[design["strata"]] + rng.normal(size=30) + 1.5 * groups
    return points + motion[:, None], groups, design | {"covariates": motion}


@pytest.mark.parametrize(
    "study", [unequal_groups, a_covariate_that_follows_the_groups, pairs, pairs_and_a_covariate]
)
def test_the_level_holds_and_an_effect_is_found(study):
    rng = np.random.default_rng(1)

    def pvalue(effect):
        points, groups, design = study(rng)
        distances = pdist(points + effect * groups[:, None])
        options = {"measure": "precomputed", "n_resamples": 99, "rng": rng, "threads": 1}
        return group_test(distances, groups, **options, **design).pvalue

    null = np.array([pvalue(0) for _ in range(600)])
    # Three standard errors of a share of 600.
    assert (null <= 0.05).mean() == pytest.approx(0.05, abs=0.027)
    assert (null <= 0.5).mean() == pytest.approx(0.5, abs=0.062)
    assert np.mean([pvalue(1.5) <= 0.05 for _ in range(40)]) > 0.8


@pytest.mark.parametrize("test", [group_test, node_test])
@pytest.mark.parametrize(
    ("design", "cause"),
    [
        ({"groups": ["a"] * 12}, "one group, 'a'"),
        ({"groups": [*GROUPS[:-1], "d"]}, "group 'd' has only one graph, which is graph 's11'"),
        ({"groups": GROUPS[1:]}, "12 graphs, and groups has 11"),
        ({"groups": [None, *GROUPS[1:]]}, "groups for graph 's0' is missing"),
        ({"groups": [*GROUPS[1:], " "]}, "'s11' is missing"),
        ({"groups": np.array([0, 1] * 5 + [1, np.nan])}, "'s11' is missing"),
        ({"groups": pd.Series([0, 1] * 5 + [1, None], KEYS, "Int64")}, "'s11' is missing"),
        ({"groups": pd.Series(GROUPS)}, "graph 's0' is missing from groups, whose keys are like 0"),
        ({"groups": pd.Series([*GROUPS, "a"], [*KEYS, "s3"])}, "2 values for graph 's3'"),
        ({"groups": ["a ", "a ", *GROUPS[2:]]}, "'a ' and 'a' in groups differ only in spacing"),
        ({"strata": SEX[1:]}, "strata has 11"),
        ({"strata": GROUPS}, "no permutation changes the groups; leave out strata="),
        ({"n_resamples": 0}, "n_resamples must be from 1"),
        ({"n_resamples": 10**12}, "n_resamples must be from 1"),
        ({"bins": 10}, "bins"),
    ],
)
def test_a_bad_design(test, design, cause):
    with pytest.raises(ValueError, match=cause):
        test(NAMED, **{"groups": GROUPS} | design)


@pytest.mark.parametrize(
    ("covariates", "cause"),
    [
        ({"age": AGE, "arm": GROUPS}, "covariate 'arm', with those before it, repeats the groups"),
        (3.5 * np.equal(GROUPS, "a"), "repeats the groups"),
        ({"age": [*AGE[1:], np.nan]}, "covariate 'age' for graph 's11' is missing"),
        ({"age": [*AGE[1:], np.inf]}, "graph 's11': the covariate 'age' is inf"),
        ({"age": [*AGE[1:], "n/a"]}, "both numbers, such as 45, and other values, such as 'n/a'"),
        ({"age": list(map(str, AGE))}, "each graph in a category of its own"),
        (pd.date_range("2026", periods=12), "holds times"),
        (np.ma.masked_less(AGE, 25), "'s6' is missing"),
        (np.ones((2, 12)), "12 graphs, and the covariate 1 has 2 values"),
        (np.random.default_rng(1).normal(size=(12, 9)), "fit 12 graphs exactly"),
    ],
)
def test_bad_covariates(covariates, cause):
    with pytest.raises(ValueError, match=cause):
        group_test(NAMED, GROUPS, covariates=covariates)


def test_other_mistakes():
    with pytest.raises(TypeError, match="groups must hold a value for each graph"):
        group_test(GRAPHS, "genotype")
    with pytest.raises(TypeError, match="one column"):
        group_test(GRAPHS, pd.DataFrame({"group": GROUPS}))
    with pytest.raises(ValueError, match="no graphs"):
        node_test([], [])
    with pytest.raises(ValueError, match="weight= is for graphs"):
        group_test(np.ones(66), GROUPS, measure="precomputed", weight=True)
    with pytest.raises(ValueError, match="zeros on its diagonal"):
        group_test(np.ones((12, 12)), GROUPS, measure="precomputed")
    with pytest.raises(TypeError, match="graph 0 is a portrait"):
        node_test(npt.portraits(GRAPHS), GROUPS)


def r_squared(matrices, groups, edges=None):
    """From the definition, with SciPy's shortest paths."""
    lengths = np.array([shortest_path(matrix) for matrix in matrices])
    if edges is None:
        radii = np.arange(1, lengths[np.isfinite(lengths)].max() + 1)
        weights = 1 / radii**2
    else:
        radii, weights = edges[1:], 1 / np.arange(1, len(edges))
    profiles = np.log((lengths[..., None] <= radii).sum(2)) * np.sqrt(weights)
    means = np.array([profiles[np.equal(groups, group)].mean(0) for group in groups])
    total = ((profiles - profiles.mean(0)) ** 2).sum((0, 2))
    return 1 - ((profiles - means) ** 2).sum((0, 2)) / total


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("weighted", [False, True])
def test_r_squared_of_nodes_follows_its_definition(directed, weighted):
    rng = np.random.default_rng(1)
    matrices = (rng.random((12, 40, 40)) < 0.06) * (rng.uniform(1, 2, (12, 40, 40)) ** weighted)
    if not directed:
        matrices = np.maximum(matrices, matrices.mT)
    edges = np.array([0, 1.5, 2.5, 4, 7, 100]) if weighted else None
    result = node_test(matrices, GROUPS, weight=weighted, bins=edges, rng=1)
    assert np.allclose(result.r_squared, r_squared(matrices, GROUPS, edges))
    extreme = (result.null_distribution[:, None] >= result.r_squared - 1e-9).sum(0)
    assert np.array_equal(result.pvalue, (1 + extreme) / 1000)


def test_nodes_are_matched_by_label():
    rng, graphs = np.random.default_rng(1), []
    for graph in GRAPHS:
        graphs.append(nx.empty_graph(f"n{node}" for node in rng.permutation(30)))
        graphs[-1].add_edges_from((f"n{u}", f"n{v}") for u, v in graph.edge_list())
    result, expected = node_test(graphs, GROUPS, rng=1), node_test(GRAPHS, GROUPS, rng=1)
    order = [int(label[1:]) for label in result.labels]
    assert list(result.labels) == list(graphs[0])
    assert np.allclose(result.r_squared, expected.r_squared[order])
    assert np.array_equal(result.pvalue, expected.pvalue[order])

    graphs[7].add_node("extra")
    with pytest.raises(ValueError, match="node 'extra' is in graph 7 and not in graph 0"):
        node_test(graphs, GROUPS)
    graphs[4].remove_node("n9")
    with pytest.raises(ValueError, match="node 'n9' is in graph 0 and not in graph 4"):
        node_test(graphs, GROUPS)


def test_damaged_nodes_are_found_and_the_family_wise_error_holds():
    rng = np.random.default_rng(1)
    template = np.triu(rng.random((40, 40)) < 0.25, 1)
    groups = np.arange(20) < 10

    def pvalues(damage, **design):
        kept = np.full((20, 40, 40), 0.85)
        kept[:10, :3] = 0.85 - damage
        copies = template & (rng.random(kept.shape) < kept)
        return node_test(copies | copies.mT, groups, n_resamples=99, rng=rng, **design).pvalue

    # Their neighbours lose edges too, so a few of those may be found with them.
    found = pvalues(0.6) <= 0.05
    assert found[:3].all()
    assert found.sum() < 8
    for design in ({}, {"strata": np.arange(20) % 10}):
        errors = [pvalues(0, **design).min() <= 0.1 for _ in range(300)]
        assert np.mean(errors) == pytest.approx(0.1, abs=0.052)


def test_a_table_names_files_without_folder_and_extension():
    files = {f"scans/{number:03}.csv": graph for number, graph in enumerate(GRAPHS, 1)}
    expected = figures(group_test(GRAPHS, GROUPS, covariates=AGE))
    for index in (range(1, 13), [f"{number:03}" for number in range(1, 13)]):
        table = pd.DataFrame({"group": GROUPS, "age": AGE}, index)[::-1]
        for covariates in (table.age, table[["age"]].to_dict("index")):
            result = group_test(files, table.group, covariates=covariates)
            assert (result.statistic, result.r_squared) == expected
    with pytest.raises(ValueError, match="whose keys are like 0"):
        group_test(files, pd.Series([*GROUPS, "a"]))


def test_advice_says_which_function_takes_the_option(tmp_path):
    signed = np.corrcoef(np.random.default_rng(1).normal(size=(6, 9)))
    with pytest.raises(ValueError, match=r"negative=.*make the graph with Graph"):
        group_test([signed] * 12, GROUPS, weight=True, reciprocal=True)
    with pytest.raises(ValueError, match=r"negative=.*their size$"):
        npt.Graph(signed, weight=True, reciprocal=True)
    (visits := tmp_path / "visits.csv").write_text(",x,y,z\na,1,0,1\nb,0,1,1\n")
    with pytest.raises(ValueError, match=r"bipartite=True.*make the graph with read_graph"):
        npt.null_test(visits)
    with pytest.raises(TypeError, match="read_graph on each file"):
        npt.read_graphs([visits, visits])
    with pytest.raises(ValueError, match='pass measure="precomputed"'):
        group_test(npt.pairwise_divergence(GRAPHS), GROUPS)
