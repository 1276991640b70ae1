"""Play Black against Sumito in a terminal, on a clock. This front end knows no rules: it asks the engine everything.

python3 examples/terminal.py [--engine PATH] [--layout NAME] [--seconds S] [--increment S]
"""

import argparse
import subprocess
import time


class Engine:
    def __init__(self, program: str) -> None:
        self.process = subprocess.Popen([program], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        self.ask("uci", "uciok")
        self.ask("setoption name Ponder value true\nsetoption name OwnBook value true\nisready", "readyok")

    def send(self, command: str) -> None:
        print(command, file=self.process.stdin, flush=True)

    def ask(self, command: str, last: str) -> list[str]:
        """Sends a command, and returns its reply: the lines up to one that starts with `last`."""
        self.send(command)
        lines = []
        for line in self.process.stdout or ():
            if line.startswith("info string error: "):
                raise SystemExit(line.strip().removeprefix("info string "))
            # While the engine ponders, that search's info lines arrive between the replies.
            if not line.startswith("info"):
                lines.append(line.rstrip())
            if line.startswith(last):
                return lines
        raise SystemExit("error: the engine has exited")


class Game:
    def __init__(self, engine: Engine, layout: str, seconds: float, increment: float) -> None:
        self.engine, self.layout, self.increment = engine, layout, increment
        self.moves: list[str] = []
        self.clocks = [seconds, seconds]
        # The engine ponders on the reply that it expects from the human.
        self.expected: str | None = None

    def position(self, *more: str) -> str:
        return f"position layout {self.layout} moves {' '.join([*self.moves, *more])}"

    def query(self, command: str, last: str) -> list[str]:
        """A query that brings its own position is answered at once, even while the engine ponders."""
        return self.engine.ask(f"{command} {self.position()}", last)

    def limits(self) -> str:
        black, white, increment = (round(1000 * seconds) for seconds in (*self.clocks, self.increment))
        return f"btime {black} wtime {white} binc {increment} winc {increment}"

    def human_move(self) -> str:
        print(*self.query("d", "fen")[:-1], sep="\n")
        print(f"You have {self.clocks[0]:.0f} s, and Sumito has {self.clocks[1]:.0f} s.")
        legal = self.query("legalmoves", "legalmoves")[-1].split()[2:]
        print("Legal moves:", *sorted(legal))
        while (move := input("Your move: ").strip().lower()) not in legal:
            print("That is not one of the legal moves.")
        return move

    def engine_move(self) -> str:
        if self.expected == self.moves[-1]:
            reply = self.engine.ask("ponderhit", "bestmove")
        else:
            if self.expected:
                self.engine.ask("stop", "bestmove")
            reply = self.engine.ask(f"{self.position()}\ngo {self.limits()}", "bestmove")
        # The reply is `bestmove MOVE`, or `bestmove MOVE ponder MOVE`.
        _, move, *ponder = reply[-1].split()
        print(f"Sumito plays {move}.")
        self.expected = ponder[1] if ponder else None
        if self.expected:
            self.engine.send(f"{self.position(move, self.expected)}\ngo ponder {self.limits()}")
        return move

    def play(self) -> str:
        while (result := self.query("query result", "response")[-1].split()[1]) == "none":
            side, started = len(self.moves) % 2, time.monotonic()
            self.moves.append(self.engine_move() if side else self.human_move())
            self.clocks[side] -= time.monotonic() - started
            if self.clocks[side] < 0:
                return f"{('You have', 'Sumito has')[side]} run out of time."
            self.clocks[side] += self.increment
        reason = self.query("query reason", "response")[-1].split()[1]
        return {"p1win": "You win", "p2win": "Sumito wins", "draw": "It is a draw"}[result] + f" ({reason})."


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--engine", default="sumito")
    parser.add_argument("--layout", default="belgian-daisy")
    parser.add_argument("--seconds", type=float, default=300)
    parser.add_argument("--increment", type=float, default=3)
    flags = parser.parse_args()
    try:
        print(Game(Engine(flags.engine), flags.layout, flags.seconds, flags.increment).play())
    except FileNotFoundError:
        raise SystemExit(f"error: there is no program {flags.engine}: name the engine with --engine") from None
    except (EOFError, KeyboardInterrupt):
        print("\nYou have left the game.")
