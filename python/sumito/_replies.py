"""The protocol's replies, as records."""

from __future__ import annotations

import dataclasses
import re

from ._errors import EngineError
from ._types import Analysis, Line, MoveInfo, Score, Wdl

_ERROR = "info string error: "
_NO_MOVE = ("(none)", "0000")


def option_key(name: str) -> str:
    """The engine takes an option's name in any letter case, with or without spaces and underscores."""
    return "".join(name.replace("_", " ").lower().split())


def option_defaults(greeting: list[str]) -> dict[str, str]:
    """The first word of each option's default, by `option_key`."""
    options = (re.match(r"option name (.+?) type \w+ default (\S+)", line) for line in greeting)
    return {option_key(option[1]): option[2] for option in options if option}


def actions(lines: list[str]) -> dict[str, int]:
    numbered = next(line for line in lines if line.startswith("actions ")).split()[2:]
    return dict(zip(numbered[::2], map(int, numbered[1::2]), strict=True))


def book_moves(reply: str) -> dict[str, Score]:
    words = iter(reply.split()[2:])
    return {move: Score(**{unit: int(number)}) for move, unit, number in zip(words, words, words, strict=True)}


def move_infos(lines: list[str]) -> list[MoveInfo]:
    """The replies to `actions` and `enumerate`."""
    numbers = actions(lines)
    return [_move_info(line, numbers) for line in lines if line.startswith("move ")]


def error(reply: str) -> EngineError | None:
    return EngineError(reply.removeprefix(_ERROR)) if reply.startswith(_ERROR) else None


def has_score(reply: str) -> bool:
    """Whether it is an `info` line with an exact score, and not a bound."""
    words = reply.split()
    return words[:1] == ["info"] and "score" in words and {"string", "lowerbound", "upperbound"}.isdisjoint(words)


def line(reply: str) -> Line:
    words = reply.split()
    moves = words[words.index("pv") + 1 :] if "pv" in words else []
    wdl = Wdl(*map(int, words[words.index("wdl") + 1 :][:3])) if "wdl" in words else None
    points = round(float(_after(words, "points")), 4) if "points" in words else None
    return Line(_score(words), _number(words, "depth", 0), tuple(moves), wdl, _number(words, "multipv", 1), points)


def analysis(replies: list[str]) -> Analysis:
    """The reply to `go` so far. Another engine may say little or nothing before `bestmove`, which has the last word."""
    latest = {_number(reply.split(), "multipv", 1): reply for reply in replies if has_score(reply)}
    best, *others = [line(reply) for reply in latest.values()] or [Line(Score(), 0, ())]
    if replies[-1].startswith("bestmove"):
        chosen = tuple(move for move in replies[-1].split()[1:2] if move not in _NO_MOVE)
        best = best if best.pv[:1] == chosen else dataclasses.replace(best, pv=chosen)
    counts = (reply for reply in reversed(replies) if reply.startswith("info ") and not reply.startswith("info string"))
    return Analysis((best, *others), _number(next(counts, "").split(), "nodes", 0))


def _after(words: list[str], name: str) -> str:
    return words[words.index(name) + 1]


def _number(words: list[str], name: str, default: int) -> int:
    return int(_after(words, name)) if name in words else default


def _score(words: list[str]) -> Score:
    unit = _after(words, "score")
    return Score(**{unit: int(_after(words, unit))})


def _move_info(line: str, numbers: dict[str, int]) -> MoveInfo:
    described, fen = line.split(" fen ")
    words = described.split()

    def cells(name: str) -> tuple[str, ...]:
        return tuple(cell for cell in _after(words, name).split(",") if cell != "-")

    return MoveInfo(
        move=words[1],
        marbles=cells("marbles"),
        direction=_after(words, "direction"),
        kind=_after(words, "kind"),
        pushed=cells("pushed"),
        ejected=next(iter(cells("ejected")), None),
        score=_score(words),
        fen=fen,
        action=numbers[words[1]],
    )
