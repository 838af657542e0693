"""Times netportrait beside its peers: `python benches/run.py [CASE ...]`, all cases by default."""

import argparse
import importlib
from pathlib import Path

from harness import CASES

if __name__ == "__main__":
    for path in sorted(Path(__file__).parent.glob("bench_*.py")):
        importlib.import_module(path.stem)
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", metavar="CASE", help=", ".join(CASES))
    names = parser.parse_args().cases or list(CASES)
    if unknown := [name for name in names if name not in CASES]:
        parser.error(f"no case {unknown[0]}; choose from {', '.join(CASES)}")
    for name in names:
        print(f"\n## {name}\n\n{CASES[name].__doc__}")
        CASES[name]()
