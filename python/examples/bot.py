"""A bot of your own. It speaks just enough UCI for a match, and asks Sumito for the rules.

sumito match --engine cmd=python3,arg=bot.py --engine cmd=self,option.Level=1 --games 10 --out bot-match

With `arg=random` after `arg=bot.py`, it moves at random.
"""

import random
import sys

import sumito


def choose(moves: list[sumito.MoveInfo]) -> str:
    """Put your own ideas here. This one likes ejections, then pushes, then moving many marbles."""
    return max(moves, key=lambda move: (bool(move.ejected), len(move.pushed), len(move.marbles), random.random())).move


def main() -> None:
    is_random = sys.argv[1:] == ["random"]
    position = sumito.Position()
    with sumito.Engine(options={"Hash": 1}) as rules:
        for line in sys.stdin:
            match line.split():
                case ["uci"]:
                    print(f"id name {'Random mover' if is_random else 'Greedy bot'}\nuciok", flush=True)
                case ["isready"]:
                    print("readyok", flush=True)
                case ["position", "fen", *words]:
                    position = sumito.Position(" ".join(words[:6]), tuple(words[7:]))
                case ["go", *_]:
                    best = (
                        random.choice(rules.legal_moves(position)) if is_random else choose(rules.enumerate(position))
                    )
                    print(f"bestmove {best}", flush=True)
                case ["quit"]:
                    return


if __name__ == "__main__":
    main()
