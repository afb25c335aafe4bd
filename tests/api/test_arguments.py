"""The API takes the same kinds of value everywhere, and refuses the others."""

import inspect

import numpy
import pandas
import pytest
from helpers import ENDGAME, run_json

import fewmoves

FUNCTIONS = [
    function
    for function in (getattr(fewmoves, name) for name in fewmoves.__all__)
    if inspect.isfunction(function)
]


def test_numpy_numbers_do_for_pythons():
    two, whole = numpy.int64(2), numpy.int32
    board = fewmoves.deal(two, cells=whole(3), ranks=whole(5), columns=whole(5))
    assert board == fewmoves.deal(2, cells=3, ranks=5, columns=5)
    limits = {"jobs": two, "state_limit": whole(10**6), "time_limit_s": numpy.float32(600)}
    cap = fewmoves.Constraints(max_cell_moves=whole(9))
    assert fewmoves.solve(board, fast=numpy.True_, constraints=cap, **limits).moves
    assert fewmoves.published(two).upper_bound == fewmoves.solve(two).upper_bound == 75
    assert fewmoves.build_model(board, whole(25)).horizon == 25
    assert fewmoves.verify_solution(two, numpy.array(fewmoves.published(2).moves)).valid


def test_a_path_does_for_a_board_or_a_solution(tmp_path):
    board, solution = tmp_path / "board", tmp_path / "solution"
    board.write_text(ENDGAME)
    solution.write_text("1A 1F AF")
    assert fewmoves.solve(board, start_from=solution).history[0]["engine"] == "given"
    assert fewmoves.verify_solution(board, solution).valid
    assert fewmoves.hint(board).best in fewmoves.read_board(board).legal_moves()


@pytest.mark.parametrize("kind", ["text", "range", "array", "series", "iterator", "path"])
def test_deals_come_in_any_form(tmp_path, kind):
    path = tmp_path / "deals"
    path.write_text("2\n3\n")

    def deals():
        others = {"text": "2-3", "range": range(2, 4), "path": path, "iterator": iter([2, 3])}
        return (others | {"array": numpy.array([2, 3]), "series": pandas.Series([2, 3])})[kind]

    results = list(fewmoves.solve_many(deals()))
    assert [result.board for result in results] == list(fewmoves.deal_many(deals()))
    assert [result.upper_bound for result in results] == [75, 73]
    text = "\n".join(" ".join(result.moves) for result in results)
    assert fewmoves.grade(text, deals=deals()).counts["won"] == 2


def test_text_is_not_taken_apart():
    [result] = fewmoves.solve_many("23", fast=True)
    assert result.board.name == "Microsoft deal 23"
    with pytest.raises(fewmoves.InputError, match="must be a list"):
        fewmoves.Constraints(never_in_cell="KS")


def test_constraints_from_an_iterator_hold_for_every_board():
    constraints = fewmoves.Constraints(never_in_cell=iter(["KS"]))
    board = fewmoves.parse_board(ENDGAME)
    results = fewmoves.solve_many([board, board], constraints=constraints)
    assert [result.moves[0] for result in results] == ["12", "12"]


@pytest.mark.parametrize("function", FUNCTIONS, ids=lambda function: function.__name__)
def test_a_value_of_no_use_is_refused_for_every_parameter(function):
    for name, parameter in inspect.signature(function).parameters.items():
        # Hints in quotes are checked later, as in the next test.
        if parameter.kind != parameter.VAR_KEYWORD and not isinstance(parameter.annotation, str):
            with pytest.raises(fewmoves.InputError, match=f"`{name}` must be"):
                function(**{name: object()})


@pytest.mark.parametrize(
    "call",
    [
        lambda: fewmoves.solve(True),
        lambda: fewmoves.solve(2.0),
        lambda: fewmoves.solve(None),
        lambda: fewmoves.solve(2, start_from=5),
        lambda: fewmoves.solve(2, require=5),
        lambda: fewmoves.solve(2, fast="no"),
        lambda: fewmoves.solve_many(23),
        lambda: fewmoves.solve_many(b"23"),
        lambda: fewmoves.solve_many([2], jobs="2"),
        lambda: list(fewmoves.solve_many([None])),
        lambda: fewmoves.deal_many([2.5]),
        lambda: fewmoves.read_board(0),
        lambda: fewmoves.verify_solution(2, [1, 2]),
        lambda: fewmoves.format_solution(2, "7A"),
        lambda: fewmoves.Constraints(home_before=["AS", "2H"]),
    ],
)
def test_a_wrong_type_is_an_input_error(call):
    with pytest.raises(fewmoves.InputError):
        call()


@pytest.mark.parametrize("command", ["solve", "bound", "decide", "hint"])
def test_to_dict_has_all_that_json_prints(command):
    record = getattr(fewmoves, command)(fewmoves.deal(2, ranks=5)).to_dict()
    printed, _ = run_json(command, 2, "--ranks", 5)
    timeless = {"seconds": 0, "history": 0}
    assert record | timeless == printed | timeless


def test_results_go_into_pandas_with_their_deal():
    table = pandas.DataFrame(result.to_dict() for result in fewmoves.solve_many([2, 3]))
    assert table.set_index("board").upper_bound["Microsoft deal 3"] == 73


def test_a_rule_that_is_none_is_the_games_own():
    assert fewmoves.deal(1, game="klondike", take_back=None) == fewmoves.deal(1, game="klondike")
    assert fewmoves.deal(1, game="klondike", take_back=0) != fewmoves.deal(1, game="klondike")
