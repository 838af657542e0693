"""The command `group-test`, and its table as people save it."""

import csv
import io
import json
import shlex

import numpy as np
import pandas as pd
import pytest
import rustworkx as rx

from netportrait import group_test, node_test
from netportrait._cli import main

MATRICES = np.array(
    [rx.adjacency_matrix(rx.undirected_gnm_random_graph(20, 40 + i, seed=i)) for i in range(10)],
    int,
)
TABLE = pd.DataFrame(
    {
        "id": [f"{number:03}" for number in range(1, 11)],
        "arm": ["wild type", "Δ gène"] * 5,
        "age": [31.5, 45, 27, 52.25, 38, 60, 24, 41, 35, 58],
        "sex": [*"fmmffmfmfm"],
        "pair": [1, 1, 2, 2, 3, 3, 4, 4, 5, 5],
    }
)
MIXED = TABLE.sample(frac=1, random_state=1)
PLAIN = MIXED.to_csv(index=False)
EXPECTED = group_test(MATRICES, TABLE.arm, covariates=TABLE[["age", "sex"]], rng=1)
COMMAND = "scans --table table.csv --groups arm"


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Runs `group-test` beside a folder of matrices and a table, for its output or error."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "scans").mkdir()
    for name, matrix in zip(TABLE.id, MATRICES, strict=True):
        np.savetxt(f"scans/{name}.csv", matrix, "%d", ",")

    def run(line, table=PLAIN, status=0):
        (tmp_path / "table.csv").write_bytes(table if isinstance(table, bytes) else table.encode())
        found = main(["group-test", "--seed", "1", *shlex.split(line)])
        out, errors = capsys.readouterr()
        assert found == status, errors
        return errors.splitlines()[-1] if status else out

    return run


SAVED = {
    "plain": PLAIN,
    "with an index": MIXED.to_csv(),
    "tabs": MIXED.to_csv(sep="\t", index=False),
    "decimal commas": MIXED.to_csv(sep=";", decimal=",", index=False),
    "quoted decimal commas": MIXED.to_csv(decimal=",", index=False),
    "spaces": MIXED.to_csv(sep=" ", index=False).replace('" ', '"   '),
    "spaces after commas": PLAIN.replace(",", " , "),
    "by R": MIXED.set_index("id").to_csv(index_label=False, quoting=csv.QUOTE_NONNUMERIC),
    "Excel's mark and line ends": ("\ufeff" + PLAIN.replace("\n", "\r\n")).encode(),
    "old line ends": PLAIN.replace("\n", "\r"),
    "UTF-16": MIXED.to_csv(sep="\t", index=False).encode("utf-16"),
    "Windows-1252": PLAIN.encode("cp1252", "replace"),
    "a title and empty rows": f"Arm, age and sex,,,,\n\n,,,,\n{PLAIN},,,,\n\n",
    "a title with the names": f"arm age sex of all ten mice\n{PLAIN}",
    "a declared separator": "sep=;\n" + MIXED.to_csv(sep=";", index=False),
    "trailing separators": PLAIN.replace("\n", ",\n"),
    "capitals": PLAIN.replace("arm,age,sex", "Arm,AGE, Sex"),
    "lost zeros": MIXED.assign(id=MIXED.id.astype(int)).to_csv(index=False),
    "paths": MIXED.assign(id="C:\\scans\\" + MIXED.id + ".CSV").to_csv(index=False),
    "further rows": PLAIN + "id,arm,age,sex,pair\n011,n/a,,,\n# by hand\n",
    "notes": MIXED.assign(note="moved, twice;\nsee log").to_csv(index=False),
}


@pytest.mark.parametrize("saved", SAVED)
def test_a_table_as_people_save_it(run, saved):
    result = json.loads(run(f"{COMMAND} --covariates age,sex --output-format json", SAVED[saved]))
    assert result["null_distribution"] == EXPECTED.null_distribution.tolist()
    assert (result["statistic"], result["labels"]) == (EXPECTED.statistic, list(TABLE.id))


@pytest.mark.parametrize(
    ("table", "options", "cause"),
    [
        (PLAIN, "--strata site", "no column 'site'; its columns are 'id', 'arm', 'age'"),
        (PLAIN.replace("arm", "group"), "", "no column 'arm'; its columns are 'id', 'group'"),
        (PLAIN.replace("pair", "arm"), "", "2 columns named 'arm'"),
        (PLAIN.replace("007", "070"), "--key id", "network '007' is not named in the column 'id'"),
        (PLAIN + "007,wild type,1,f,1\n", "", "and 12 are both for the network '007'"),
        (MIXED.assign(order=range(1, 11)).to_csv(), "", "choose one with --key"),
        (PLAIN.replace("007,wild type", "007,NA"), "", "column 'arm' is missing ('NA')"),
        (PLAIN.replace("007,wild type", "007,Wild type"), "", "differ only in letter case"),
        (PLAIN.replace("007,wild type", "007,other"), "", "only one graph, which is graph '007'"),
        (PLAIN.replace("24.0", "24y"), "--covariates age", "'24y' is no number"),
        (PLAIN.replace("24.0", '"1,240"'), "--covariates age", "decimal or mark thousands"),
        (PLAIN.replace("24.0", "24,5"), "", "more fields than the header"),
        (PLAIN, "--covariates arm", "the covariate 'arm' repeats the groups"),
        (PLAIN, "--strata arm", "leave out --strata"),
        (PLAIN, "--by-node --covariates age", "--covariates does not apply to --by-node"),
        (PLAIN, "-o table.csv", "also an input"),
        ("\n", "", "the table is empty"),
        ("id,arm\n", "", "'001' is not named in any column"),
        (b"\x89PNG\r\n\0\0", "", "not text"),
    ],
    ids=lambda value: "" if "\n" in str(value) else None,
)
def test_a_mistake_is_named(run, table, options, cause):
    assert cause in run(f"{COMMAND} {options}", table, status=1)


def test_strata_factors_and_a_table_among_the_networks(run, tmp_path):
    (tmp_path / "scans/subjects.csv").write_text(PLAIN, "utf-8")
    line = "scans --table scans/subjects.csv --groups arm -n 99 -m js --output-format csv"
    for options, design in [
        ("--strata pair", {"strata": TABLE.pair}),
        (
            "--factors pair --covariates age",
            {"covariates": TABLE[["age"]].assign(p=TABLE.pair.astype(str))},
        ),
    ]:
        (row,) = csv.DictReader(io.StringIO(run(f"{line} {options}")))
        expected = group_test(MATRICES, TABLE.arm, measure="js", n_resamples=99, rng=1, **design)
        assert (float(row["statistic"]), float(row["pvalue"])) == (
            expected.statistic,
            expected.pvalue,
        )


def test_a_stack_is_matched_in_the_order_of_the_rows(run):
    np.save("stack.npy", MATRICES)
    line = "stack.npy --table table.csv --groups arm --covariates age --covariates sex"
    assert f"{EXPECTED.statistic:.6g}" in run(line, TABLE.to_csv(index=False))
    assert "9 rows for 10 networks" in run(line, TABLE[1:].to_csv(index=False), status=1)


def test_a_stack_may_be_numbered_from_one(run):
    np.save("stack.npy", MATRICES)
    line = "stack.npy --table table.csv --groups arm --covariates age,sex"
    assert "'id' numbers the rows from 1, in another order" in run(line, status=1)
    assert f"{EXPECTED.statistic:.6g}" in run(f"{line} --key id")


def test_the_table_may_be_a_sheet_of_a_workbook(run):
    with pd.ExcelWriter("table.xlsx", engine="xlsxwriter") as book:
        pd.DataFrame({"note": ["scanned"], "by": ["us"]}).to_excel(book, sheet_name="notes")
        MIXED.to_excel(book, sheet_name="mice", startrow=2, index=False)
    line = "scans --table table.xlsx --groups arm --covariates age,sex"
    assert f"{EXPECTED.statistic:.6g}" in run(line)


def test_the_table_of_nodes_and_the_plots(run, tmp_path):
    run(f"{COMMAND} --by-node -o nodes.csv --plot nodes.png")
    expected = pd.DataFrame(node_test(MATRICES, TABLE.arm, rng=1).to_dict())
    expected = expected.sort_values("r_squared", ascending=False, ignore_index=True)
    pd.testing.assert_frame_equal(pd.read_csv("nodes.csv"), expected)
    assert "r_squared" in run(f"{COMMAND} --plot map.png")
    assert all((tmp_path / name).read_bytes()[1:4] == b"PNG" for name in ("nodes.png", "map.png"))
