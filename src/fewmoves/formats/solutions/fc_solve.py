"""The output of fc-solve in each of its modes, and of black-hole-solve."""

import re
from dataclasses import replace
from itertools import pairwise

from fewmoves.cards.card import Card, card_name
from fewmoves.cards.errors import InputError, quote
from fewmoves.cards.moves import CELL_NAMES, COLUMN_NAMES, HOME, Move
from fewmoves.cards.rules import Rules
from fewmoves.formats.boards.sheet import scan
from fewmoves.formats.card_names import parse_card
from fewmoves.formats.solutions import short
from fewmoves.formats.solutions.short import Line
from fewmoves.formats.solutions.written import Columns, Written

Piles = dict[str, tuple[Card, ...]]

_BANNER = re.compile(r"-=-=-=|Solved!")
_GAVE_UP = re.compile(r"I could not solve|Iterations count exceeded|Unsolved!|Intractable!", re.I)
_CLOSING = re.compile(r"This game is solve?able|Total number of states|This scan generated", re.I)
_SENTENCE = re.compile(
    r"move (a|\d{1,2}) cards? from (stack|freecell) (\d{1,2}) "
    r"to (?:(stack|freecell) (\d{1,2})|the foundations)\.?",
    re.I,
)
_ANY_SENTENCE = re.compile(r"move (?:a|\d+) cards? from", re.I)
_RULE = re.compile(r"\s*--(?:\s+--)+\s*")


def is_fc_solve(text: str) -> bool:
    return any(pattern.search(text) for pattern in (_BANNER, _GAVE_UP, _CLOSING, _ANY_SENTENCE))


def read(lines: list[Line], rules: Rules) -> Written:
    banners = [index for index, (_, text) in enumerate(lines) if _BANNER.search(text)]
    if len(banners) > 1:
        raise InputError(f"line {lines[banners[1]][0]}: a second solution; give one at a time")
    if not banners and any(_GAVE_UP.search(text) for _, text in lines):
        return Written("fc-solve", [], gave_up=True)
    body = lines[banners[0] + 1 :] if banners else lines
    body = body[: next((i for i, line in enumerate(body) if _CLOSING.search(line[1])), None)]
    blocks: list[list[Line]] = [[]]
    for line in body:
        if line[1].strip().startswith("====="):
            blocks.append([])
        elif line[1].strip():
            blocks[-1].append(line)
    blocks = [block for block in blocks if block]
    has_positions = bool(blocks) and _is_position(blocks[0]) and rules.family == "freecell"
    sentences = [line for line in body if line[1].strip().lower().startswith("move ")]
    short_moves = [line for line in body if line[1].strip().lower().startswith("move:")]
    if sentences:
        written = Written(
            "fc-solve",
            [_sentence(line) for line in sentences],
            spellings=[text.strip() for _, text in sentences],
        )
    elif has_positions:
        # Positions also give the counts that short moves leave out.
        written = _from_positions(blocks, short.words_of(short_moves), rules)
    else:
        words = short.words_of(body)
        readings = short.empty_column_readings(words, ("one",))
        written = Written(
            "fc-solve",
            short.standard_moves(words, rules),
            empty_column=readings,
            spellings=short.spellings(words),
        )
    return replace(written, start=_columns(_piles(blocks[0]))) if has_positions else written


def _sentence(line: Line) -> Move:
    match = _SENTENCE.fullmatch(" ".join(line[1].split()))
    if not match or match[1] in ("0", "00"):
        raise InputError(f"line {line[0]}: {quote(line[1].strip())} is not one of fc-solve's moves")

    def place(kind: str | None, index: str) -> str:
        if kind is None:
            return HOME
        names = COLUMN_NAMES if kind.lower() == "stack" else list(CELL_NAMES)
        if int(index) >= len(names):
            raise InputError(f"line {line[0]}: no game has a {kind} {index}")
        return names[int(index)]

    count = int(match[1]) if match[1].isdigit() else 1
    return Move(place(match[2], match[3]), place(match[4], match[5]), count)


def _is_position(block: list[Line]) -> bool:
    return any(_RULE.fullmatch(text) or text.strip().startswith(":") for _, text in block)


def _columns(piles: Piles) -> Columns:
    return tuple(pile for name, pile in piles.items() if name.isdigit())


def _piles(block: list[Line]) -> Piles:
    block = [line for line in block if not line[1].strip().lower().startswith("move")]
    rule = next((i for i, (_, text) in enumerate(block) if _RULE.fullmatch(text)), None)
    if rule is None:
        try:
            sheet = scan("\n".join(text for _, text in block))
        except InputError as error:
            first = block[0][0] if block else 1
            raise InputError(f"in the position from line {first}: {error}") from None
        columns = [[entry.card for entry in line.entries] for line in sheet.lines]
        cells = [slot.card if slot else None for slot in (sheet.cells.slots if sheet.cells else [])]
    else:
        # Four characters a card, and four cells a line, with the foundations to their right.
        texts = dict(block)
        shelves = [(n - 1, texts.get(n - 1, "")) for n, text in block[:rule] if "---" in text]
        cells = [card for line in shelves for card in _fixed_width(line, 4)]
        width = len(block[rule][1].split())
        rows = [_fixed_width(line, width) for line in block[rule + 1 :]]
        columns = [[card for row in rows if (card := row[i]) is not None] for i in range(width)]
    piles = dict(zip(COLUMN_NAMES, map(tuple, columns), strict=False))
    held = dict(zip(CELL_NAMES, cells, strict=False))
    return piles | {name: () if (c := held.get(name)) is None else (c,) for name in CELL_NAMES}


def _fixed_width(line: Line, count: int) -> list[Card | None]:
    fields = [line[1][start : start + 4].strip() for start in range(0, 4 * count, 4)]
    return [parse_card(field, f"line {line[0]}") if field else None for field in fields]


def _from_positions(blocks: list[list[Line]], words: list[Line], rules: Rules) -> Written:
    stated = short.standard_moves(words, rules)
    seen: list[Move] = []
    broken = None
    for before, after in pairwise(map(_piles, filter(_is_position, blocks))):
        move = _difference(before, after)
        if move is None:
            broken = "the next position does not follow from this one by one move"
            break
        seen.append(move)
    if not stated:
        return Written("fc-solve", seen, broken=broken)
    agreed = [
        b if a[:2] == b[:2] and not a.cards else a for a, b in zip(stated, seen, strict=False)
    ]
    return Written("fc-solve", agreed + stated[len(agreed) :])


def _difference(before: Piles, after: Piles) -> Move | None:
    if before.keys() != after.keys():
        return None
    changed = [name for name in before if before[name] != after[name]]
    changed.sort(key=lambda name: len(after[name]) - len(before[name]))
    if len(changed) not in (1, 2):
        return None
    source, target = (*changed, HOME)[:2]
    moved = before[source][len(after[source]) :]
    has_arrived = len(moved) == 1 if target == HOME else after[target] == before[target] + moved
    if moved and has_arrived and before[source] == after[source] + moved:
        return Move(source, target, len(moved))
    return None


def sentence(move: Move, card: Card | None, is_hole: bool) -> str:
    """One move, as `fc-solve -m` or black-hole-solve prints it."""

    def place(name: str) -> str:
        if name == HOME:
            return "the foundations"
        return f"stack {int(name) - 1}" if name.isdigit() else f"freecell {CELL_NAMES.index(name)}"

    cards = f"{move.cards} cards" if (move.source + move.target).isdigit() else "a card"
    text = f"Move {cards} from {place(move.source)} to {place(move.target)}"
    if is_hole and card is not None:
        text += f"\n\nInfo: Card moved is {card_name(card)}"
    return text
