import os
import pickle
import subprocess

import pytest
import sumito
from sumito import Board, Book, Engine, Limit, Score

THREATENED = "5/6/7/8/1ss3SSs/8/7/6/5 5 0 w"


def test_the_board_and_the_engine_have_the_same_book():
    board = Board("belgian-daisy")
    lines = board.book_moves()
    assert len(lines[0].pv) > 4 and lines[0].score >= lines[-1].score and Board("alien").book_moves() == ()
    played = board.search(Limit(depth=99), book=Book())
    assert (played.lines, played.nodes) == (lines[:1], 0) and board.search(Limit(nodes=99)).nodes == 99
    with Engine(options={"OwnBook": True}) as engine:
        assert engine.book_moves(board) == {line.pv[0]: line.score for line in lines}
        assert engine.play(board, Limit(time=600)).move == played.best_move


def test_a_book_comes_from_a_file_and_can_be_pickled(tmp_path):
    path = tmp_path / "alien.book"
    flags = ["--layout=alien", "--positions=3", "--nodes=100", f"--out={path}"]
    subprocess.check_call([os.environ["SUMITO"], "book", "build", *flags])
    book = pickle.loads(pickle.dumps(Book(path)))
    assert len(book) == 3 and Board("alien").book_moves(book) and not Board("belgian").book_moves(book)
    with pytest.raises(ValueError, match="damaged or cut short"):
        Book(path.read_bytes()[:-1])


@pytest.mark.parametrize("setting", [{"variety": 30}, {"elo": 700}])
def test_variety_and_elo_follow_the_seed_as_in_the_protocol(setting):
    options = {"Variety": 30} if "variety" in setting else {"UCI_LimitStrength": True, "UCI_Elo": 700}
    moves = [Board().search(Limit(nodes=300), seed=seed, **setting).best_move for seed in range(1, 7)]
    with Engine(options={**options, "Seed": 6}) as engine:
        assert engine.play("standard", Limit(nodes=300)).move == moves[-1] and len(set(moves)) > 2
    with pytest.raises(ValueError, match="UCI_Elo: expected a whole number from 400"):
        Board().search(Limit(nodes=1), elo=100)


def test_a_threat_is_for_the_foe_and_every_line_has_its_points():
    with Engine() as engine:
        for search in (lambda fen, *rest, **more: Board(fen).search(*rest, **more), engine.analyse):
            threat = search(THREATENED, Limit(depth=2), threat=True)
            assert (threat.pv, threat.score, threat.points) == (("e7e8",), Score(mate=1), 1)
        piped = engine.analyse("german", Limit(nodes=500))
    [batched] = sumito.analyse_many(["german"], Limit(nodes=500))
    assert piped.points == Board("german").search(Limit(nodes=500)).points and 0.5 < batched.points < 0.9
