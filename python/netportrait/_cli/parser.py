"""The commands and their options, which carry the names of Python's keywords."""

from argparse import ArgumentParser, ArgumentTypeError, RawDescriptionHelpFormatter
from collections.abc import Callable, Sequence
from typing import NoReturn

from netportrait._cli.reading import add_reading, count
from netportrait._core import __version__

MEASURES = [
    "js",
    "js-distance",
    "js-2018",
    "ks",
    "hellinger",
    "bhattacharyya",
    "total-variation",
    "cramer",
]
MODELS = ["cm", "ccm", "lcm", "lccm", "er"]


class Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"netportrait: error: {message}; see {self.prog} --help\n")


def parser_for(arguments: Sequence[str]) -> Parser:
    """Only a command that `arguments` name gets its options, to start up sooner."""
    main = Parser(
        prog="netportrait",
        description="Compare networks by their portraits, and describe them by random models.",
        epilog="examples:\n  netportrait compare a.edges b.graphml\n  netportrait compare --help",
        formatter_class=RawDescriptionHelpFormatter,
    )
    main.add_argument("--version", action="version", version=f"netportrait {__version__}")
    commands = main.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, (summary, add_options, examples) in COMMANDS.items():
        command = commands.add_parser(
            name,
            help=summary,
            description=f"{summary[0].upper()}{summary[1:]}.",
            epilog="examples:" + "".join(f"\n  netportrait {name} {line}" for line in examples),
            formatter_class=RawDescriptionHelpFormatter,
        )
        if name in arguments:
            add_options(command)
            command.usage = f"%(prog)s [options] {command.get_default('operands')}"
    return main


def _compare(command: ArgumentParser) -> None:
    _files(command, "FILE [FILE ...]")
    group = command.add_argument_group("what to compare (by default, all pairs)")
    add: Add = group.add_mutually_exclusive_group().add_argument
    add("--consecutive", action="store_true", help="each network with the next")
    add("--against", metavar="FILE", action="append", help="each network with this; may repeat")
    add("--by-distance", action="store_true", help="two networks, with a value for each distance")
    add = _portraits(command, measures=True)
    add("--binning", choices=["pair", "shared"], help="bins for each pair (default), or for all")
    add = command.add_argument_group("estimates for large networks").add_argument
    add("--tolerance", type=float, metavar="T", help="estimate the measure cramer to within ±T")
    add("--confidence-level", type=float, metavar="P", help="of that interval (default: 0.95)")
    command.set_defaults(measure=None)
    add_reading(command, groups=True)
    add = _output(command, plot="the matrix, or the series")
    add("--cluster", action="store_true", help="put similar networks side by side in the plot")


def _portrait(command: ArgumentParser) -> None:
    _files(command, "FILE")
    _portraits(command, measures=False)
    add_reading(command, groups=False)
    saving = "save a .portrait for compare, the matrix as .npy, or cells as .csv, .tsv, .txt, .json"
    _output(command, plot="the portrait", output=saving)


def _embed(command: ArgumentParser) -> None:
    _files(command, "FILE [FILE ...]")
    add = _portraits(command, measures=False)
    add("--max-rows", type=count, metavar="N", help="cover N distances (default: 256), or N bins")
    add_reading(command, groups=True)
    _output(command)


def _onion(command: ArgumentParser) -> None:
    _files(command, "FILE")
    add_reading(command, groups=False)
    _output(command, plot="the onion spectrum")


def _models(command: ArgumentParser) -> None:
    _files(command, "FILE [FILE ...]")
    add = command.add_argument_group("models").add_argument
    add("--models", type=_names, metavar="A,B", help="let only these compete")
    add("--simple", action="store_true", help="count only the simple graphs, by a Markov chain")
    add("--tolerance", type=float, metavar="BITS", help="the standard error wanted of --simple")
    _seed(add)
    add("--mean-field", action="store_true", help="use the paper's approximations")
    add("--exact-size", action="store_true", help="add each ensemble's exact size")
    add("--max-seconds", type=float, metavar="S", help="refuse slower counts (default: 60)")
    add_reading(command, groups=True)
    _output(command, plot="the description lengths of one network")


def _sample(command: ArgumentParser) -> None:
    _files(command, "FILE")
    add = _sampling(command)
    add("-n", "--size", type=count, metavar="N", help="draw N graphs, numbered in a first column")
    _seed(add)
    add_reading(command, groups=False)
    _output(command)


def _null_test(command: ArgumentParser) -> None:
    _files(command, "FILE [OTHER]")
    add = _sampling(command)
    add("-n", "--n-resamples", type=count, metavar="N", help="how many samples (default: 199)")
    add("--alternative", choices=["two-sided", "less", "greater"], help="which values reject")
    add("--randomize", choices=["both", "first", "second"], help="which of two graphs to sample")
    _portraits(command, measures=True)
    add_reading(command, groups=False)
    _output(command, plot="the null distribution")


def _group_test(command: ArgumentParser) -> None:
    _files(command, "FILE [FILE ...] --table FILE --groups COLUMN")
    add: Add = command.add_argument_group("the study").add_argument
    add("--table", nargs=1, required=True, metavar="FILE", help="a row for each network")
    add("--groups", required=True, metavar="COLUMN", help="the group of each network")
    several = {"type": _names, "action": "extend", "metavar": "A,B"}
    add("--covariates", **several, help="adjust for these columns, of numbers or of words")
    add("--factors", **several, help="adjust for these columns, whose numbers are categories")
    add("--strata", metavar="COLUMN", help="permute only within these, such as subjects")
    add("--key", metavar="COLUMN", help="the networks' names (default: the column that has them)")
    add("--by-node", action="store_const", const=True, help="test each node instead")
    add("-n", "--n-resamples", type=count, metavar="N", help="how many permutations (default: 999)")
    add = _portraits(command, measures=True, default="cramer")
    add("--binning", choices=["pair", "shared"], help="bins for each pair, or for all (as cramer)")
    command.set_defaults(measure=None)
    add_reading(command, groups=True)
    _output(command, plot="the map of the networks, or the top nodes")


Add = Callable[..., object]


def _files(command: ArgumentParser, operands: str) -> None:
    many = "..." in operands
    also = ", a folder of them" if many else ""
    nargs = 1 if operands == "FILE" else "+"
    text = f"a network file{also}, or - for standard input"
    command.add_argument("files", nargs=nargs, metavar="FILE", help=text)
    command.set_defaults(operands=operands)


def _portraits(command: ArgumentParser, measures: bool, default: str = "js") -> Add:
    add = command.add_argument_group("portraits").add_argument
    if measures:
        choices = f"{', '.join(MEASURES)} (default: {default})"
        add(
            "-m",
            "--measure",
            choices=MEASURES,
            default=default,
            type=str.lower,
            metavar="NAME",
            help=choices,
        )
        add("--resolution", type=float, metavar="R", help="merge shell sizes, R to a doubling")
    add("--bins", type=_bins, help="with weights: a count (default: 100), sturges, fd or 0,1,5,inf")
    add("--rtol", type=float, help="lengths this close are one length (default: from the lengths)")
    add("--memory", type=float, metavar="BYTES", help="for weighted lengths (default: 1e9)")
    add("--sources", type=count, metavar="N", help="search from N random nodes only")
    _seed(add)
    add("--scheduler", metavar="ADDRESS", help="run on the cluster of this Dask scheduler")
    return add


def _sampling(command: ArgumentParser) -> Add:
    add = command.add_argument_group("random graphs").add_argument
    add(
        "--model",
        choices=MODELS,
        type=str.lower,
        default="cm",
        help="what the samples keep (default: cm)",
    )
    add("--steps-per-edge", type=float, metavar="N", help="attempted swaps for each sample")
    return add


def _seed(add: Add) -> None:
    add("--seed", dest="rng", type=count, metavar="N", help="make random choices repeatable")


def _output(command: ArgumentParser, plot: str = "", output: str = "write the result here") -> Add:
    add = command.add_argument_group("output").add_argument
    add("-o", "--output", metavar="FILE", help=output)
    formats = ["table", "csv", "tsv", "json"]
    add("--output-format", choices=formats, help="by default a table, or as the -o file ends")
    if plot:
        add("--plot", metavar="FILE", help=f"draw {plot}, as .png, .pdf or .svg")
    add("-q", "--quiet", action="store_true", help="no progress, and no word on how files read")
    add("--threads", type=count, metavar="N", help="how many threads (default: all cores)")
    return add


def _names(text: str) -> list[str]:
    return [name.strip() for name in text.split(",")]


def _bins(text: str) -> int | str | list[float]:
    try:
        if text in ("sturges", "fd"):
            return text
        return list(map(float, text.split(","))) if "," in text else int(text)
    except ValueError:
        raise ArgumentTypeError(f"expected a count, sturges, fd or edges, not {text!r}") from None


COMMANDS = {
    "compare": (
        "the Portrait Divergence of two networks, or a matrix for more",
        _compare,
        [
            "a.edges b.graphml",
            "networks/ -o matrix.csv --plot matrix.png --cluster",
            "brains/*.csv --weighted --reciprocal --against template.csv",
            "multiplex.edges --columns layer,source,target,weight --by layer",
            "contacts.csv --by time --window 1d --consecutive",
            "huge-a.edges huge-b.edges --tolerance 0.02 --seed 1",
        ],
    ),
    "portrait": (
        "summarise, save or draw the portrait of a network",
        _portrait,
        ["a.edges --plot a.png", "roads.csv --weight km --bins 50 -o roads.portrait"],
    ),
    "embed": (
        "a vector for each network, for clustering, classifying or searching",
        _embed,
        ["networks/ -o vectors.csv", "molecules.csv --by molecule --max-rows 10 -o vectors.json"],
    ),
    "onion": (
        "the degree, core and onion layer of each node",
        _onion,
        ["a.edges", "citations.txt --undirected -o layers.csv --plot spectrum.pdf"],
    ),
    "models": (
        "description lengths under the configuration models, and the best model",
        _models,
        ["a.edges --plot lengths.png", "networks/ --simple --seed 1 --output-format csv"],
    ),
    "sample": (
        "random graphs from a model of a network",
        _sample,
        ["a.edges --model lcm --seed 1 -o random.edges", "a.edges -n 100 -o samples.csv"],
    ),
    "group-test": (
        "test whether groups of networks differ, or at which nodes",
        _group_test,
        [
            "networks/ --table subjects.csv --groups genotype --seed 1 --plot map.png",
            "networks/ --table visits.tsv --groups visit --strata subject --covariates motion",
            "brains/ --table subjects.csv --groups diagnosis --weighted --reciprocal --by-node",
        ],
    ),
    "null-test": (
        "test a network, or the divergence of two, against a model",
        _null_test,
        ["a.edges --model ccm --seed 1", "a.edges b.edges -n 999 --plot null.png"],
    ),
}
