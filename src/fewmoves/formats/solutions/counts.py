"""Tells a number before or after short moves from a move.

`90` spells no move, so it counts the moves, or gives the deal or the cells. But `82` also means
"column 8 to column 2", and then the game is played both ways.
"""

from fewmoves.cards.board import Board
from fewmoves.cards.deals import deal_board
from fewmoves.cards.errors import InputError
from fewmoves.cards.problem import Problem
from fewmoves.formats.deal_numbers import find_deal
from fewmoves.formats.remarks import TextClaim
from fewmoves.formats.solutions import short
from fewmoves.formats.solutions.conventions import GUESSED, Play
from fewmoves.formats.solutions.interpreter import best_play
from fewmoves.formats.solutions.short import Words
from fewmoves.formats.solutions.solution import Written
from fewmoves.verify.replay import is_plain_win

# No time limit can stop the reading of an entry, so longer solutions are not played during it.
# Nor need they be: their counts have four digits, and so spell no move.
_MAX_PLAYED_MOVES = 2000
# If so many moves in a row are legal under a reading, that is taken for more than chance.
_CONVINCING_MOVES = 10


def quick_play(board: Board, written: Written) -> Play | None:
    """Returns how far the moves get, without a search for counts; None if they are too many."""
    if len(written.moves) > _MAX_PLAYED_MOVES:
        return None
    tried = [c for c in GUESSED.to_try(board, written) if c.empty_column != "search"]
    return best_play(board, written, tried, lambda: None)


def split_off_numbers(words: Words, board: Board, name: str) -> tuple[Words, list[TextClaim]]:
    """Returns the words that are moves, and what the numbers around them claim.

    Raises:
        InputError: The game is won both with the first word and without it, or only without a
            number that stands among the moves.
    """
    claims: list[TextClaim] = []
    if _is_surely_moves(words, board, name):
        return words, claims
    if len(words.texts) > 1 and _ends_in_count(words, board, name):
        claims.append(TextClaim("length", words.texts[-1], words.lines[-1]))
        words = words.part(0, -1)
    if deal := _other_deal_named_first(words, board, name):
        return words.part(1), [*claims, deal]
    count = _count_leading_numbers(words, board, name)
    claims += [_meaning(words, index, len(words.texts) - count, board) for index in range(count)]
    _refuse_stray_number(words.part(count), board, name)
    return words.part(count), claims


def _is_surely_moves(words: Words, board: Board, name: str) -> bool:
    """A quick test for the usual case: one line, which has no number at its ends or wins as it is.

    A first or second word that could count the others still gets the full test.
    """
    texts = words.texts
    if len(texts) <= _CONVINCING_MOVES or words.lines[0] != words.lines[-1] or texts[-1].isdigit():
        return False
    if not (first := texts[0]).isdigit():
        return True
    may_count = first == str(len(texts) - 1) or texts[1] == str(len(texts) - 2)
    if may_count or len(first) != 2 or _names_deal(first, board):
        return False
    try:
        return is_plain_win(Problem(board), list(short.read(words, board, name).moves))
    except InputError:
        return False


def _is_number(word: str) -> bool:
    return word.isascii() and word.isdigit() and len(word) <= 20


def _is_lone_number(words: Words, index: int) -> bool:
    """Whether the word is a number with a line to itself."""
    line = words.lines[index]
    return _is_number(words.texts[index]) and words.lines.count(line) == 1


def _names_deal(word: str, board: Board) -> bool:
    return board.name.endswith(f"deal {word}")


def _meaning(words: Words, index: int, moves: int, board: Board) -> TextClaim:
    word, line = words.texts[index], words.lines[index]
    if int(word) != moves and _names_deal(word, board):
        return TextClaim("deal", f"pysol{word}" if "PySol" in board.name else f"ms{word}", line)
    # Some catalogues open each solution with the number of cells that it needs.
    is_cells = len(word) == 1 and int(word) != moves > 0 and _is_lone_number(words, index)
    return TextClaim("cells used" if is_cells else "length", word, line)


def _play(words: Words, board: Board, name: str) -> Play | None:
    try:
        return quick_play(board, short.read(words, board, name))
    except InputError:
        return None


def _wins(words: Words, board: Board, name: str) -> bool:
    play = _play(words, board, name)
    return bool(play and play.is_won)


def _share_lines(words: Words) -> bool:
    """Whether most moves share their lines, so that a move would hardly have one to itself."""
    return 2 * len(set(words.lines)) < len(words.lines)


def _ends_in_count(words: Words, board: Board, name: str) -> bool:
    last = words.texts[-1]
    if not _is_number(last):
        return False
    agrees = int(last) == len(words.texts) - 1
    if not short.is_move(last):
        return agrees or _is_lone_number(words, -1)
    # Once every card has been written home, no move is left to make.
    rest = _play(words.part(0, -1), board, name) if agrees else None
    return bool(rest and rest.is_won and rest.convention.autoplay == "none")


def _other_deal_named_first(words: Words, board: Board, name: str) -> TextClaim | None:
    """Returns the claim of a first word such as `24`, if the other words win that deal."""
    first = words.texts[0] if len(words.texts) > _CONVINCING_MOVES else ""
    if not _is_number(first) or not short.is_move(first) or len(first) > 3:
        return None
    deal = find_deal(board.rules, first)
    if deal is None or not board.name or _names_deal(first, board):
        return None
    is_won = _wins(words.part(1), deal_board(board.rules, deal), name)
    return TextClaim("deal", first, words.lines[0]) if is_won else None


def _count_leading_numbers(words: Words, board: Board, name: str) -> int:
    """Returns how many words open the solution that are no moves: none, one or two."""
    if not words.texts or not _is_number(words.texts[0]):
        return 0
    first, others = words.texts[0], len(words.texts) - 1
    # A deal's number or the cells may stand before the count.
    is_count_second = others > 1 and words.texts[1] == str(others - 1)
    if is_count_second and _wins(words.part(2), board, name) and not _wins(words, board, name):
        return 2
    agrees = int(first) == others or _names_deal(first, board)
    if not short.is_move(first) or (len(first) > 3 and others):
        return int(agrees or _is_lone_number(words, 0))
    return int(others > 0 and _is_count_in_play(words, board, name, agrees=agrees))


def _is_count_in_play(words: Words, board: Board, name: str, *, agrees: bool) -> bool:
    """Whether a first word that also spells a move is a count, right or wrong."""
    stands_apart = _is_lone_number(words, 0) and _share_lines(words)
    as_count = _play(words.part(1), board, name)
    if as_count is None:
        return False
    is_rest_legal = not as_count.error and as_count.done >= _CONVINCING_MOVES
    if not (agrees or stands_apart or as_count.is_won or is_rest_legal):
        return False
    as_move = _play(words, board, name)
    if as_move is None:
        return False
    if as_move.is_won and as_count.is_won:
        if agrees != stands_apart:
            reason = f"{words.texts[0]} could be a move or a count, and both readings win"
            raise InputError(reason, line=words.lines[0])
        return agrees
    if agrees:
        return as_count.merit >= as_move.merit
    return not as_move.is_won and (stands_apart or as_count.is_won or bool(as_move.error))


def _refuse_stray_number(words: Words, board: Board, name: str) -> None:
    """Refuses a number on a line of its own among the moves, if they win only without it."""
    lines = words.lines
    if len(set(lines)) < 3 or not _share_lines(words):
        return
    inner = range(1, len(lines) - 1)
    alone = (
        i for i in inner if lines[i - 1] < lines[i] < lines[i + 1] and words.texts[i].isdigit()
    )
    index = next(alone, None)
    if index is None or _wins(words, board, name):
        return
    before, after = words.part(0, index), words.part(index + 1)
    if _wins(Words(before.texts + after.texts, before.lines + after.lines), board, name):
        raise InputError(f"the number {words.texts[index]} is no move here", line=lines[index])
