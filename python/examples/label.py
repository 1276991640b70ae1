"""Labels a data set: reads one FEN a line, and writes CSV with each position's score and best move.

sumito convert games.apgn --to fen --every-ply | python3 label.py > labels.csv
"""

import csv
import sys

import sumito


def main() -> None:
    fens = [line.strip() for line in sys.stdin if line.strip()]
    table = csv.writer(sys.stdout)
    table.writerow(["fen", "cp", "mate", "best_move"])
    for fen, result in zip(fens, sumito.analyse_many(fens, sumito.Limit(nodes=10_000)), strict=True):
        if isinstance(result, sumito.EngineError):
            print(f"skipped {fen}: {result}", file=sys.stderr)
        else:
            table.writerow([fen, result.score.cp, result.score.mate, result.best_move])


if __name__ == "__main__":
    main()
