"""How fast riverbank is, through its public interfaces. It needs Linux and the `bench` and `serve` extras.

    python -m benchmarks.speed compare DATA [--against REV] [--embedding-model NAME...] [--rows ROW...]
    python -m benchmarks.speed features DATA [--semantic] [--rows ROW...] [--interfaces NAME...]

`compare` times a first compile, warm contexts and checks, and whole commands, beside another release and beside
LlamaIndex. `features` times each feature through the command line, Python, HTTP and MCP.

Both take `--corpus guidebook`, or `--corpus aws-docs --copies 10`, and `--pages N` for a quick trial. With
`--work FOLDER` the documents and the stores are kept, so a second run compiles only where that is what it measures.
"""

import argparse
import tempfile
from pathlib import Path

from benchmarks.speed import compare, features
from benchmarks.speed.corpus import write_corpus
from benchmarks.speed.interfaces import INTERFACES


def parse_arguments() -> argparse.Namespace:
    shared = argparse.ArgumentParser(add_help=False)
    shared.add_argument("data", type=Path)
    shared.add_argument("--corpus", choices=("guidebook", "aws-docs"), default="guidebook")
    shared.add_argument("--copies", type=int, default=1, choices=range(1, 27), metavar="N")
    shared.add_argument("--pages", type=int, help="use only so many of the corpus's pages")
    shared.add_argument("--work", type=Path)
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    tables = parser.add_subparsers(required=True)

    comparing = tables.add_parser("compare", parents=[shared])
    comparing.set_defaults(run=compare.run)
    comparing.add_argument("--against", metavar="REV", help="a commit of this repository")
    comparing.add_argument("--embedding-model", nargs="+", default=[None], metavar="NAME", help="for LlamaIndex")
    comparing.add_argument("--rows", nargs="+", choices=compare.ROWS, default=compare.ROWS)
    comparing.add_argument("--rounds", type=int, default=3, help="how often the releases take turns")

    timing = tables.add_parser("features", parents=[shared])
    timing.set_defaults(run=features.run)
    timing.add_argument("--semantic", action="store_true")
    timing.add_argument("--rows", nargs="+", choices=features.ROWS, default=features.ROWS)
    timing.add_argument("--interfaces", nargs="+", choices=INTERFACES, default=INTERFACES)
    timing.add_argument("--seconds", type=float, default=3, help="how long to go on repeating each call")
    return parser.parse_args()


def main() -> None:
    arguments = parse_arguments()
    with tempfile.TemporaryDirectory() as scratch:
        name = "-".join(map(str, (arguments.corpus, arguments.copies, arguments.pages or "all")))
        work = (arguments.work or Path(scratch)).resolve() / name / arguments.run.__module__.rpartition(".")[2]
        corpus = write_corpus(arguments.data / arguments.corpus, work / "docs", arguments.copies, arguments.pages)
        arguments.run(arguments, corpus, work)


if __name__ == "__main__":
    main()
