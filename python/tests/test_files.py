import copy
import gzip
import io
import itertools
import os
import pickle
import random
import struct
import subprocess
import warnings
from pathlib import Path

import numpy as np
import pytest
import sumito
from sumito import Board, Game, Position, ReadError, ReadWarning, load_samples, read_games, stream_samples, write_games

SUMITO = os.environ["SUMITO"]
WIN_IN_ONE = "5/6/7/8/1ss3SSs/8/7/6/5 5 0 b 0 1"
ANNOTATED = """[Black "Zoë"]
[Variant "belgian"]
[Result "0-1"]

{Before.} 1. a1d4?! {Usual.} i5h5 (1... i6h6 $6 2. a2b3) 2. a2b3 0-1
"""
THREE_GAMES = "".join(f'[Variant "belgian"]\n\n1. {moves} *\n\n' for moves in ("a1b2", "e5e6", "a2b3 i5h5"))


def test_a_record_is_a_tree():
    [game] = read_games(io.StringIO(ANNOTATED))
    first, second, third = game.main_line()
    assert (game.tags["Black"], game.result, game.moves) == ("Zoë", "0-1", ["a1b2", "i5h5", "a2b3"])
    assert (game.root.comment, game.root.move, first.marks, first.comment) == ("Before.", None, ("?!",), "Usual.")
    assert [(child.move, child.marks) for child in first.children] == [("i5h5", ()), ("i6h6", ("$6",))]
    assert (third, third.parent, game.root.parent, first.play("i5h5")) == (game.end, second, None, second)
    assert game.board().position() == Board(Position("belgian", tuple(game.moves))).position()

    first.comment, first.marks = "Best.", "!"
    first.play("i6h6", "a2b3", "i5h5").make_main_line()
    second.remove()
    game.tags["White"], game.result = "Bo", "1/2-1/2"
    assert game.apgn("nacre").endswith("{Before.} 1. a1d4! {Best.} 1... i6g6 $6 2. a2c4 i5f5 1/2-1/2\n\n")
    assert '[White "Bo"]' in str(game) == str(pickle.loads(pickle.dumps(game)))
    with pytest.raises(ValueError, match="removed"):
        third.board()
    with pytest.raises(sumito.IllegalMoveError):
        first.play("e5e6")
    with pytest.raises(ValueError, match="expected one of 1-0"):
        game.result = "2-0"


def nested_game(depth):
    """Each variation branches from the second move of the one before. Returns the innermost node too."""
    game = Game("standard")
    node = game.root
    for _, move in zip(range(depth), itertools.cycle(["c3d3", "g5f5", "d3c3", "f5g5"])):
        node.play("a1b2" if move[0] in "cd" else "i9h8")
        node = node.play(move)
    return game, node


def contents(game):
    nodes = [game.root]
    for node in nodes:
        nodes += node.children
    return game.tags, game.result, [(node.move, node.comment, node.marks, len(node.children)) for node in nodes]


@pytest.mark.parametrize("depth", [100, 5000])
def test_a_pickle_or_a_copy_loses_nothing(depth):
    game, innermost = nested_game(depth)
    innermost.comment, innermost.marks = 'a } b\n[Event "x"] \0', ["!", "not a mark"]
    game.tags["Odd name"], game.result = "two\nlines", "0-1"
    assert len(contents(game)[2]) == 2 * depth + 1
    assert contents(pickle.loads(pickle.dumps(game))) == contents(copy.deepcopy(game)) == contents(game)


def test_a_pickle_keeps_every_kind_of_note():
    with pytest.warns(ReadWarning):
        [game] = read_games(io.StringIO(f'[FEN "{WIN_IN_ONE}"]\n\n1. e7f7 ({{First.}} 1. e7e8) (1. a1b2) *'))
    assert "({First.} 1. e7e8)" in str(game) == str(pickle.loads(pickle.dumps(game))) and "(1. a1b2)" in str(game)


@pytest.mark.parametrize("version", [1, 2])
def test_a_stored_pickle_opens(version):
    stored = pickle.loads((Path(__file__).parent / f"data/game-{version}.pickle").read_bytes())
    assert contents(stored) == contents(next(read_games(io.StringIO(ANNOTATED))))


def test_writing_is_what_convert_does(tmp_path):
    path = tmp_path / "games.apgn"
    path.write_text(ANNOTATED, encoding="utf-16")
    expected = subprocess.check_output([SUMITO, "convert", path, "--to=apgn", "--notation=nacre"])
    write_games(path, read_games(path), "nacre")
    assert path.read_bytes() == expected


def test_boards_and_any_text_in_a_tag_come_back(tmp_path):
    won, name = Board(Position(WIN_IN_ONE).play("e7e8")), 'a "b"] \\ {c}'
    write_games(tmp_path / "out", [won, Game("star", {"Black": name, "Round": 3}, "0-1")])
    first, second = read_games(str(tmp_path / "out"))
    assert (first.board().position(), first.result) == (won.position(), "1-0")
    assert (second.board(), second.tags["Black"], second.tags["Round"], second.result) == (
        Board("star"),
        name,
        "3",
        "0-1",
    )


@pytest.mark.parametrize(
    ("comment", "tags", "cause"),
    [
        ("x" * 2**21, {}, "comment is longer"),
        ("", {f"Tag{nth}": nth for nth in range(1000)}, "1000 tags"),
        ("", {"Event": "x" * 2**23}, "line is longer"),
    ],
    ids=["comment", "tags", "line"],
)
def test_a_game_that_would_be_refused_is_not_written(tmp_path, comment, tags, cause):
    game, path = Game(Position().play("a1b2"), tags), tmp_path / "games.apgn"
    game.end.comment = comment
    path.write_text(ANNOTATED)
    with pytest.raises(ValueError, match=f"game 2 cannot be written: .*{cause}"):
        write_games(path, [Board(), game])
    assert path.read_text() == ANNOTATED


@pytest.mark.filterwarnings("ignore::sumito.ReadWarning")
def test_whatever_is_written_reads_back_the_same_or_was_warned_of(tmp_path):
    chance, path = random.Random(1), tmp_path / "games.apgn"
    pieces = [*'{}()[]";%\\\n\r\0\x1a\ufeffé ', '[Event "x"]', "1-0", "a1b2", "1", "standard", "nacre", "$6"]
    names = ["Black", "Plies", "Layout", "SetUp", "Position", "FEN", "Variant", "Notation", "Termination", "a b", ""]
    warned = 0
    for _ in range(1000):
        comment, mark, value = ("".join(chance.choices(pieces, k=chance.randrange(4))) for _ in range(3))
        game = Game(Position(chance.choice(["alien", WIN_IN_ONE])), {chance.choice(names): value})
        node = chance.choice([game.root, game.root.play(game.board().legal_moves[0])])
        node.comment, node.marks = comment, [mark] * chance.randrange(2)
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            write_games(path, [game, game])
        first, second = read_games(path)
        assert first.board().position() == second.board().position() == game.board().position()
        assert caught or contents(first)[1:] == contents(game)[1:]
        warned += bool(caught)
    assert 0 < warned < 1000


def test_deep_variations_are_warned_of_and_no_games_read_back_as_none(tmp_path):
    with pytest.warns(sumito.WriteWarning, match="game 1: APGN does not keep .*variations"):
        write_games(tmp_path / "deep.apgn", [nested_game(100)[0]])
    write_games(tmp_path / "none.apgn", [])
    assert list(read_games(tmp_path / "none.apgn")) == []


def test_a_failed_write_leaves_the_old_file(tmp_path):
    path = tmp_path / "games.apgn"
    path.write_text(THREE_GAMES)
    with pytest.raises(ReadError, match=r"games\.apgn: line 7, game 2") as raised:
        write_games(path, read_games(path))
    assert path.read_text() == THREE_GAMES and list(tmp_path.iterdir()) == [path]
    assert pickle.loads(pickle.dumps(raised.value)).line == 7


def test_a_wrong_game_is_skipped_only_when_asked():
    with pytest.warns(ReadWarning, match="game 2"):
        games = list(read_games(gzip.open(io.BytesIO(gzip.compress(THREE_GAMES.encode()))), errors="warn"))  # noqa: SIM115
    assert [game.moves for game in games] == [["a1b2"], ["a2b3", "i5h5"]]


def test_the_readers_options_and_warnings():
    with pytest.raises(ReadError, match="start="):
        next(read_games(io.StringIO("1. a1b2")))
    assert next(read_games(io.StringIO("1. a1b2"), start="belgian")).root.board() == Board("belgian")
    assert next(read_games(io.StringIO("0e78_5e239"), format="cells", side="white")).board().turn == "white"
    with pytest.warns(ReadWarning, match="result"):
        list(read_games(io.StringIO(f'[FEN "{WIN_IN_ONE}"]\n[Result "0-1"]\n\n1. e7e8 0-1')))
    for wrong in {"format": "san"}, {"side": "red"}, {"start": "5/6"}, {"errors": "ignore"}:
        with pytest.raises(ValueError, match=next(iter(wrong.values())).replace("5/6", "rows")):
            next(read_games(io.StringIO(ANNOTATED), **wrong))
    with pytest.raises(TypeError, match="a path or an open file"):
        next(read_games(b"1. a1b2"))


@pytest.mark.parametrize("good_reads", [0, 1])
def test_what_a_file_raises_comes_through(good_reads):
    class Interrupted(io.RawIOBase):
        chunks = iter([ANNOTATED.encode() * 100] * good_reads)

        def read(self, size):
            for chunk in self.chunks:
                return chunk
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        list(read_games(Interrupted(), errors="warn"))


def test_records_become_samples():
    repeated = Position("standard", ("c3d3", "g5f5", "d3c3", "f5g5") * 2)
    white_first = Position(WIN_IN_ONE.replace(" b ", " w ")).play("e2f2", "e7e8")
    games = [Game(repeated), Game("star"), Game(white_first), Game(Position().play("a1b2"))]
    samples = load_samples(io.StringIO("".join(map(str, games))), io.StringIO(ANNOTATED), masks=True)
    np.testing.assert_equal(samples.results, [0] * 8 + [-1, 1, np.nan, -1, 1, -1])
    assert samples.games.tolist() == [0] * 8 + [1, 1, 2, 3, 3, 3] and np.isnan(samples.values).all()
    assert (samples.plies_left == -1).all() and not (samples.leader_wins | samples.by_opponent).any()
    assert samples.plies.tolist() == [*range(8), 0, 1, 0, 0, 1, 2]
    nodes = [node for game in [*games, *read_games(io.StringIO(ANNOTATED))] for node in game.main_line()]
    assert len(nodes) == len(samples)
    for row, node in enumerate(nodes):
        board = node.parent.board()
        assert (samples.planes[row] == board.observe()).all() and (samples.masks[row] == board.legal_mask()).all()
        assert samples.actions[row] == samples.best_actions[row] == board.action_of(node.move)
    with pytest.warns(ReadWarning, match="no moves"):
        assert load_samples(io.StringIO("standard")).planes.shape == (0, 6, 9, 9)


@pytest.fixture(scope="module")
def self_play(tmp_path_factory):
    path = tmp_path_factory.mktemp("data") / "1.games"
    subprocess.check_call(
        [SUMITO, "datagen", "--games=12", "--nodes=100", "--jobs=1", "--opponent-share=0.5", f"--out={path}"]
    )
    return path


def test_self_play_games_become_samples(self_play):
    samples, rows = load_samples(self_play, masks=True), []
    content, at = self_play.read_bytes(), 20
    # The layout of docs/file-layouts.md.
    while at < len(content):
        has_rules, length = divmod(int.from_bytes(content[at : at + 2], "little"), 1 << 15)
        plies = np.frombuffer(content, "<i2", 3 * length, at + 29 + 6 * has_rules).reshape(-1, 3)
        limit, flags, opponent = struct.unpack_from("<IBB", content, at + 29) if has_rules else (1000, 0, 0)
        for nth, ply in enumerate(plies):
            left = limit - nth if limit else -1
            rows.append((*ply, (content[at + 28] - 1) * (-1) ** nth, left, flags & 1, opponent == 1 + nth % 2))
        at += 33 + 6 * has_rules + 6 * length
    best, played, value, result, left, leader_wins, by_opponent = np.array(rows).T
    assert (samples.plies_left == left).all() and (samples.leader_wins == leader_wins).all() and leader_wins.any()
    assert (samples.by_opponent == by_opponent).all() and by_opponent.any()
    best, value = np.where(by_opponent, played, best), np.where(by_opponent, np.nan, value)
    assert (samples.best_actions == best).all() and (samples.actions == played).all() and (best != played).any()
    assert (samples.results == result).all() and result.any() and samples.games[-1] == 11
    np.testing.assert_allclose(samples.values, np.tanh(value / 512), atol=1e-5)
    assert samples.masks[np.arange(len(samples)), played].all()
    parts = list(stream_samples(self_play, size=300))
    assert len(parts) > 1 and all(part.plies[0] == 0 and part.masks is None for part in parts)
    for name in "planes", "games", "results":
        assert (np.concatenate([getattr(part, name) for part in parts]) == getattr(samples, name)).all()


def test_damage_to_self_play_games_is_reported(self_play):
    content = bytearray(self_play.read_bytes())
    content[60] ^= 1
    with pytest.raises(ReadError, match="damaged"):
        load_samples(io.BytesIO(content))
    with pytest.warns(ReadWarning, match="damaged"):
        assert load_samples(io.BytesIO(content), errors="warn").games[-1] == 10
    content[8] = 99
    with pytest.raises(ReadError, match="version 99"):
        load_samples(io.BytesIO(content), errors="warn")
