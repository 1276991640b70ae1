"""Prints the table of docs/openings.md: how fair and how decisive each layout is when Sumito plays itself.

    SUMITO=target/release/sumito python3 scripts/rate_layouts.py FOLDER [--games N] [--nodes N]

Each layout's games are kept in the folder, so a run that is stopped can be repeated, and goes on where it was.
"""

import argparse
import csv
import os
import statistics
import subprocess
from pathlib import Path
from typing import NamedTuple

SUMITO = os.environ.get("SUMITO", "sumito")
LEAD_RULES = ["--max-plies=350", "--at-max-plies=lead", "--repetition=none"]


class Row(NamedTuple):
    layout: str
    black_score: float
    #: Half of the width of the score's 95% interval.
    error: float
    by_ejections: float
    drawn: float
    median_plies: float


def run(*arguments: object, stdin: str = "") -> str:
    return subprocess.check_output([SUMITO, *map(str, arguments)], input=stdin, text=True)


def layouts() -> list[str]:
    option = next(line for line in run(stdin="uci\n").splitlines() if line.startswith("option name Layout "))
    return option.split(" var ")[1:]


def play(layout: str, folder: Path, games: int, nodes: int) -> list[dict[str, str]]:
    book, out = folder / f"{layout}.txt", folder / layout
    if out.exists():
        run("match", "--resume", out)
    else:
        book.write_text(f"{layout}\n")
        engines = ["--engine=self,name=a", "--engine=self,name=b", "--each=option.Variety=10,option.Hash=4"]
        run("match", *engines, *LEAD_RULES, f"--book={book}", f"--games={games}", f"--nodes={nodes}", "--out", out)
    return list(csv.DictReader(run("report", out, "--csv=games").splitlines()))


def summarise(layout: str, games: list[dict[str, str]]) -> Row:
    points = [float(game["black_points"]) for game in games]
    return Row(
        layout,
        black_score=statistics.mean(points),
        error=1.96 * statistics.stdev(points) / len(points) ** 0.5,
        by_ejections=statistics.mean(game["termination"] == "ejections" for game in games),
        drawn=points.count(0.5) / len(points),
        median_plies=statistics.median(int(game["plies"]) for game in games),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--games", type=int, default=100)
    parser.add_argument("--nodes", type=int, default=2000)
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)

    rows = [summarise(name, play(name, arguments.folder, arguments.games, arguments.nodes)) for name in layouts()]
    print("| Layout | Black's score | Won by six marbles | Drawn | Median plies |\n|---|---|---|---|---|")
    for row in sorted(rows, key=lambda row: abs(row.black_score - 0.5)):
        score = f"{row.black_score:.0%} ± {100 * row.error:.0f}"
        print(f"| {row.layout} | {score} | {row.by_ejections:.0%} | {row.drawn:.0%} | {row.median_plies:.0f} |")


if __name__ == "__main__":
    main()
