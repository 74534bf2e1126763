"""Writes a case for Hadoop and yarnsim to play."""

import argparse
from pathlib import Path

from case import CLASSES
from dice import Dice
from families import FAMILIES
from shapes import SHAPES, benchmark


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("families", help="list the families of random cases")
    random = commands.add_parser("random", help="write a random case")
    random.add_argument("family", choices=FAMILIES)
    random.add_argument("seed", type=int)
    random.add_argument("folder", type=Path)
    shapes = ". ".join(f"{name}: {about}" for name, about in SHAPES.items())
    bench = commands.add_parser("bench", help="write a benchmark case", epilog=shapes)
    bench.add_argument("shape", choices=SHAPES)
    bench.add_argument("scheduler", choices=CLASSES)
    bench.add_argument("nodes", type=int)
    bench.add_argument("minutes", type=int)
    bench.add_argument("folder", type=Path)

    args = parser.parse_args()
    if args.command == "families":
        print("\n".join(FAMILIES))
    elif args.command == "random":
        FAMILIES[args.family](Dice(f"{args.family}/{args.seed}")).write(args.folder)
    else:
        benchmark(args.shape, args.scheduler, args.nodes, args.minutes).write(args.folder)


if __name__ == "__main__":
    main()
