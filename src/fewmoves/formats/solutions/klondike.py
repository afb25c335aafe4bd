"""The moves of MinimalKlondike and of Klondike-Solver, alone or with all else that those print."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, islice

from fewmoves.cards.board import Board
from fewmoves.cards.card import SUITS, suit_of
from fewmoves.cards.errors import InputError, quote
from fewmoves.cards.moves import COLUMN_INDEX, DEAL, HOME, WASTE, Move
from fewmoves.cards.rules import Rules
from fewmoves.formats import remarks
from fewmoves.formats.remarks import GAVE_UP, SOLVED, UNSOLVABLE, TextClaim
from fewmoves.formats.solutions.entry import Body
from fewmoves.formats.solutions.solution import IMPLIED, Written, check_length
from fewmoves.formats.text import Passage
from fewmoves.formats.words import plural
from fewmoves.verify.replay import Played

MINIMAL, SOLVER = "minimal-klondike", "klondike-solver"

# Each program's names for the piles, with ours.
_MINIMAL_PILES = dict(zip("ABCDEFGHIJKL", [WASTE, "FC", "FD", "FS", "FH", *"1234567"], strict=True))
_SOLVER_PILES = {name: name for name in "W1234567"} | {suit: HOME + suit for suit in SUITS}

# Only these programs write a draw so.
_DRAWS = {MINIMAL: re.compile(r"@(?:@|[A-L]{2}\b)"), SOLVER: re.compile(r"\bDR\d\d?\b")}
_MOVES = {
    MINIMAL: re.compile("(?:@|[A-L]{2})++"),
    SOLVER: re.compile(r"DR([1-9]\d?)|NEW|F[1-7]|([W1-7CDHS])([1-7CDHS])(?:-([1-9]\d?))?"),
}
_EXAMPLES = {MINIMAL: "@@AF or GB", SOLVER: "DR2, W3, 4H or 12-3"}
_WORD = re.compile(r"""[^\s,;:"'\[\]]++""")
_LABEL = re.compile(r"^[ \t]*+Moves:(?![ \t]*+\d++\W*$)", re.MULTILINE)
_WORDS_LOOKED_AT = 1000

# The lines that give the outcome, and the length of the moves.
MINIMAL_RESULT = re.compile(r"\(Deal Result: (\w++) Foundation: \d++ Moves: (\d{1,9}) .*")
SOLVER_RESULT = re.compile(
    r"(Minimal|Solved|Impossible|Unknown)"
    r"(?: solution in| in|\. Max cards in foundation \d++ at) (\d{1,9}) moves\. Took \d++ ms\."
)
_OUTCOMES = {"Minimal": SOLVED, "Solved": SOLVED, "Impossible": UNSOLVABLE}
# What else they print: boards, and the time.
_MINIMAL_LOG = re.compile(
    r"^ *+A ++B ++C ++D ++E *+\n(?:.*\n){0,60}?(?= *+Moves:)|^ *+Done [\d:.]++", re.MULTILINE
)
_SOLVER_LOG = re.compile(r"^ *+(?:\d?\d?|Foundations|Talon|Minimum Moves Needed):.*", re.MULTILINE)
_SOLVER_BOARD = re.compile(r"^ *+(?:0|Foundations):", re.MULTILINE)
# Klondike-Solver's replay has a sentence for each move.
_SENTENCE = re.compile(
    r"^ *+(?:Draw (\d++) times? and move|Move) (?:(\d++) cards|\w(\w)) from "
    r"(?:tableau (\d)|(waste)|foundation) on to (?:tableau (\d)|foundation)"
    r"(?: and flip tableau (\d))?",
    re.MULTILINE,
)


def is_solver_output(text: str) -> bool:
    # The plain words spare other notations the far slower patterns.
    has_result = " ms." in text and SOLVER_RESULT.search(text)
    return bool(has_result or (" on to " in text and _SENTENCE.search(text)))


def has_draws(text: str) -> bool:
    """Whether the text has a draw, as either program writes one."""
    return any(draw.search(text) for draw in _DRAWS.values())


def notation_of_moves(passage: Passage, rules: Rules) -> str | None:
    """Recognises either notation by its draws; in Klondike itself, also by its other words."""
    if rules.kind != "klondike" and "@" not in passage.text and "DR" not in passage.text:
        return None
    texts = [remarks.without_comment(line.text) for line in islice(passage.lines(), 100)]
    text = _LABEL.sub("", "\n".join(texts))
    name = next((name for name, draw in _DRAWS.items() if draw.search(text)), None)
    if name or rules.kind != "klondike":
        return name
    words = _first_words("\n".join(line for line in texts if not remarks.is_statement(line)))
    if all(re.fullmatch(r"[W\d]\d", word) for word in words):
        return None
    return next((name for name, move in _MOVES.items() if all(map(move.fullmatch, words))), None)


def _first_words(text: str) -> list[str]:
    return [word[0] for word in islice(_WORD.finditer(text), _WORDS_LOOKED_AT)]


def last_board_start(text: str) -> int | None:
    """Returns where the last of Klondike-Solver's boards starts, if it has printed any."""
    return max((board.start() for board in _SOLVER_BOARD.finditer(text)), default=None)


def _blanked(body: Body, pattern: re.Pattern[str]) -> None:
    """Takes the matches out of the text. Each line keeps its number."""
    text = pattern.sub(lambda match: "\n" * match[0].count("\n"), body.passage.text)
    body.passage = replace(body.passage, text=text)


def _take_result(body: Body, pattern: re.Pattern[str]) -> tuple[str | None, TextClaim | None]:
    """Notes the outcome that the program reports, and returns it with the length of any win."""
    results = list(islice(body.passage.matches(pattern), 2))
    if not results:
        return None, None
    result, line = results[-1]
    if len(results) > 1:
        raise InputError("a second result, but no line above it names its deal", line=line)
    _blanked(body, pattern)
    outcome = _OUTCOMES.get(result[1], GAVE_UP)
    body.claims.append(TextClaim("outcome", outcome, line))
    return outcome, TextClaim("length", result[2], line) if outcome == SOLVED else None


def _moves(body: Body, name: str) -> Iterator[re.Match[str]]:
    """Yields the match of each word of the moves."""
    move, complaint = _MOVES[name], f"is not a move such as {_EXAMPLES[name]}"

    def has_moves(text: str) -> bool:
        return bool(_DRAWS[name].search(text)) or all(map(move.fullmatch, _first_words(text)))

    _blanked(body, _LABEL)
    for line, text in body.move_lines(has_moves, complaint):
        for word in _WORD.finditer(text):
            check_length(len(word[0]) // 2)
            if not (match := move.fullmatch(word[0])):
                raise InputError(f"{quote(word[0])} {complaint}", line=line)
            yield match


def read_minimal(body: Body, board: Board) -> Written:
    """Reads moves such as `@@AF GB`. A run's size is implied."""
    outcome, length = _take_result(body, MINIMAL_RESULT)
    _blanked(body, _MINIMAL_LOG)
    spellings: list[str] = []
    for word in _moves(body, MINIMAL):
        spellings += re.findall("@|..", word[0])
        check_length(len(spellings))
    if outcome and not length:
        # It prints the moves that got furthest, which are not meant as a solution.
        return Written(MINIMAL, [])
    body.claims += [length] if length else []
    return Written(MINIMAL, [*map(_minimal_move, spellings)], spellings=spellings)


def _minimal_move(word: str) -> Move:
    if word == "@":
        return DEAL
    source, target = (_MINIMAL_PILES[letter] for letter in word)
    return Move(source, target, IMPLIED if source in COLUMN_INDEX and target in COLUMN_INDEX else 1)


def read_solver(body: Body, board: Board) -> Written:
    """Reads moves such as `DR2 W3 12-3 F1`, or else the sentences of a replay.

    Here cards turn up by themselves, and so does the waste turn over: `F1` and `NEW` are no moves.
    """
    outcome, length = _take_result(body, SOLVER_RESULT)
    if outcome:
        _blanked(body, _SOLVER_LOG)
    if _DRAWS[SOLVER].search(body.passage.text):
        _blanked(body, _SENTENCE)
    body.passage = replace(body.passage, text=_SENTENCE.sub(_as_words, body.passage.text))
    moves: list[Move] = []
    spellings: list[str] = []
    flips = 0
    for word in _moves(body, SOLVER):
        draws, source, target, cards = word.groups()
        if source:
            moves.append(Move(_SOLVER_PILES[source], _SOLVER_PILES[target], int(cards or 1)))
        moves += [DEAL] * int(draws or 0)
        flips += word[0].startswith("F")
        spellings += [word[0]] * (len(moves) - len(spellings))
        check_length(len(moves))
    if length and moves and int(length.value) != len(moves) + flips:
        found = f"{plural(len(moves), 'move')} and {plural(flips, 'flip')}"
        reason = f"the length is given as {length.value}, but there are {found}"
        raise InputError(reason, line=length.line)
    note = (
        f"Klondike-Solver's count is {len(moves) + flips}, since it adds a move for each card "
        "that is turned up, which is free here"
    )
    return Written(SOLVER, moves, spellings=spellings, notes=(note,) if flips else ())


def _as_words(sentence: re.Match[str]) -> str:
    draws, cards, suit, source, waste, target, flipped = sentence.groups()
    move = f"{source or (WASTE if waste else suit)}{target or suit}{f'-{cards}' if cards else ''}"
    return " ".join(filter(None, [draws and f"DR{draws}", move, flipped and f"F{flipped}"]))


def _piles_of(played: Played, piles: dict[str, str]) -> str:
    """Spells a move's source and target. Each foundation has a name of its own."""
    assert played.card is not None
    names = {ours: theirs for theirs, ours in piles.items()}
    names[HOME] = names[HOME + SUITS[suit_of(played.card)]]
    return names[played.move.source] + names[played.move.target]


def write_minimal(plan: Sequence[Played], rules: Rules) -> str:
    words = ("@" if each.move == DEAL else f"{_piles_of(each, _MINIMAL_PILES)} " for each in plan)
    return "".join(words).rstrip() + "\n"


def write_solver(plan: Sequence[Played], rules: Rules) -> str:
    words = []
    for played in plan:
        move, before = played.move, played.before
        if move == DEAL:
            words += ["DR"] if before.stock else ["NEW", "DR"]
        else:
            words.append(_piles_of(played, _SOLVER_PILES) + f"-{move.cards}" * (move.cards > 1))
            words += [f"F{move.source}"] * (played.after.face_down != before.face_down)
    groups = ((word, [*same]) for word, same in groupby(words))
    return " ".join(f"DR{len(same)}" if w == "DR" else " ".join(same) for w, same in groups) + "\n"
