"""Which model compresses real networks best, by the paper's counts and by simple counts."""

import math

from common import parser, print_table

import netportrait as npt

MODELS = ("cm", "ccm", "lcm", "lccm")

arguments = parser(__doc__, data=True)
arguments.add_argument("--max-edges", type=int, default=math.inf, help="skip larger networks")
args = arguments.parse_args()
corpus = npt.read_graphs(args.data / "corpus")


def shortest(selection: npt.ModelSelection) -> npt.DescriptionLength:
    """The best of the four models. Of those that tie, it is the simplest."""
    return min(selection.lengths, key=lambda length: round(length.total, 6))


small = [graph for graph in corpus.values() if graph.num_edges <= args.max_edges]
paper = [npt.select_model(graph, models=MODELS) for graph in small]
simple = [npt.select_model(graph, simple=True, rng=1) for graph in small]
rows = []
for counts, selections in {"The paper's counts": paper, "Simple counts": simple}.items():
    wins = [sum(shortest(s).model == model for s in selections) for model in MODELS]
    er_wins = sum(s.baseline.total < shortest(s).total for s in selections)
    rows.append((counts, len(small), *wins, er_wins))
print_table(["Best model", "Networks", *MODELS, "er is shorter still"], rows)
changed = sum(shortest(a).model != shortest(b).model for a, b in zip(paper, simple, strict=True))
print(f"{changed} changed, and {sum(bool(s.rivals) for s in simple)} lie within the error.")
