"""Boards as JSON: Solvitaire's, or our own."""

import re
from typing import Any

from fewmoves.cards.errors import InputError, quote
from fewmoves.cards.rules import GAME_NAMES
from fewmoves.formats.boards.scanning import note_claims, take_titles
from fewmoves.formats.boards.sheet import Place, Sheet, Slots, Token
from fewmoves.formats.boards.tokens import MAX_LINES, MAX_WORDS
from fewmoves.formats.card_names import SUIT_SPELLINGS, find_card, not_a_card
from fewmoves.formats.remarks import TextClaim, klondike_claims_in, rules_of_play_in
from fewmoves.formats.text import JSON_DECODER, Passage, json_errors

JSON_START = re.compile(r"^[ \t]*+(?=\{)", re.MULTILINE)
_COLUMN_KEYS = ("tableau piles", "columns", "cascades", "tableau")
_CELL_KEYS = ("cells", "freecells", "free_cells")
_KEYS = (*_COLUMN_KEYS, *_CELL_KEYS, "foundations", "hole", "stock", "waste", "face_down", "game")


def scan_json(passage: Passage, start: int) -> Sheet:
    """Returns what the JSON object at `start` holds. Only remarks may stand around it."""
    with json_errors(passage.first_line):
        record, end = JSON_DECODER.raw_decode(passage.text, start)
    _refuse_unknown_data(record)
    is_solvitaire = "tableau piles" in record
    sheet = Sheet(is_json=True, columns=_columns(record, is_solvitaire))
    sheet.counts_face_down = bool(record.get("face_down"))
    take_titles(sheet, [*passage.part(0, start).lines(), *passage.part(end).lines()], "the JSON")
    if key := _only_key(record, _CELL_KEYS):
        sheet.cells, sheet.cells_place = _slots(record[key], key), Place(detail=key)
    if "game" in record:
        name = str(record["game"])
        sheet.game = GAME_NAMES.get(name.replace("_", "-"), name)
        sheet.cell_count = None if sheet.cells is None else len(sheet.cells)
    note_claims(sheet, klondike_claims_in(record))
    stated = rules_of_play_in(record, sheet.game if "game" in record else None)
    if type(record.get("ranks")) is int:
        stated["ranks"] = str(record["ranks"])
    # A rule that our JSON leaves out is the game's own, unless a title or another key speaks of it.
    told = {*sheet.other_rules, *(["draw"] if sheet.possible_draw else [])} - record.keys()
    note_claims(sheet, (TextClaim(*rule, 0) for rule in stated.items() if rule[0] not in told))
    if "stock" in record:
        sheet.stock = _tokens(record["stock"], "stock")[:: -1 if is_solvitaire else 1]
    if record.get("waste"):
        sheet.waste = _tokens(record["waste"], "waste")
    home = record.get("foundations")
    if "hole" in record:
        sheet.home = _tokens([record["hole"]], "hole")
    elif isinstance(home, dict):
        if any(suit not in SUIT_SPELLINGS or type(top) is not int for suit, top in home.items()):
            raise InputError('"foundations" must map suits to counts, as in {"H": 5}')
        sheet.heights = {SUIT_SPELLINGS[suit]: height for suit, height in home.items()}
    elif home is not None:
        sheet.home = _tokens(home, "foundations")
    return sheet


def _refuse_unknown_data(record: dict[str, Any]) -> None:
    """Other keys may hold a name or a number, but no card and no list."""
    for key, value in record.items():
        is_card = isinstance(value, str) and find_card(value) is not None
        if key not in _KEYS and value and (is_card or isinstance(value, list | dict)):
            raise InputError(f"the JSON key {quote(key)} is not part of a board")


def _only_key(record: dict[str, Any], synonyms: tuple[str, ...]) -> str | None:
    keys = [key for key in synonyms if key in record]
    if len(keys) > 1:
        raise InputError(f"the JSON has both {quote(keys[0])} and {quote(keys[1])}")
    return keys[0] if keys else None


def _columns(record: dict[str, Any], is_solvitaire: bool) -> list[list[Token]]:
    piles = record.get(_only_key(record, _COLUMN_KEYS) or "columns")
    if not isinstance(piles, list) or len(piles) > MAX_LINES:
        raise InputError('the JSON has no list named "tableau piles" or "columns"')
    hidden = record.get("face_down", [])
    is_counts = isinstance(hidden, list) and all(type(count) is int for count in hidden)
    if not is_counts or len(hidden) not in (0, len(piles)):
        raise InputError('"face_down" must be a list of counts, one for each column')
    columns = [
        _tokens(names, f"column {number}", is_solvitaire) for number, names in enumerate(piles, 1)
    ]
    for column, count in zip(columns, hidden, strict=False):
        for depth in range(min(count, len(column))):
            column[depth] = column[depth]._replace(is_face_down=True)
    return columns


def _slots(names: Any, place: str, lower_case_is_face_down: bool = False) -> Slots:
    if not isinstance(names, list) or len(names) > MAX_WORDS:
        raise InputError(f"{place}: expected a list of cards")

    def token(name: str, where: Place) -> Token:
        card = find_card(name.strip())
        if card is None:
            raise where.error(not_a_card(name))
        is_face_down = lower_case_is_face_down and name[-1].islower()
        return Token(card, where, is_face_down, is_lower_case=name != name.upper())

    return [
        None if name in (None, "") else token(str(name), Place(detail=f"{place}, card {number}"))
        for number, name in enumerate(names, 1)
    ]


def _tokens(names: Any, place: str, lower_case_is_face_down: bool = False) -> list[Token]:
    return [slot for slot in _slots(names, place, lower_case_is_face_down) if slot]
