"""A board from text in any format, or from its deal number."""

import operator
import re
import warnings
from collections.abc import Collection, Iterable
from dataclasses import replace
from itertools import accumulate, combinations_with_replacement, islice, pairwise

from fewmoves.cards.board import Board
from fewmoves.cards.card import card_name, rank_of
from fewmoves.cards.deals import deal_board, fresh_order, with_deal_name
from fewmoves.cards.drawing import rule_in_words
from fewmoves.cards.errors import InputError, InputWarning, Remedy, check_choice, quote
from fewmoves.cards.moves import COLUMN_NAMES
from fewmoves.cards.rules import GAMES, SIZES, WASTE_OPTIONS, Rules, make_rules
from fewmoves.choices import READ_FORMATS
from fewmoves.files import FilePath
from fewmoves.formats import remarks
from fewmoves.formats.boards.json_board import JSON_START, scan_json
from fewmoves.formats.boards.klondike import DIAGRAM, DIGITS_LINE, diagram_as_columns, scan_digits
from fewmoves.formats.boards.layouts import FOUNDATIONS, IF_DECK, wrong_width
from fewmoves.formats.boards.orientation import read_lines
from fewmoves.formats.boards.piles import (
    board_of_deck,
    board_of_sheet,
    cards_at_home,
    ranks_of_deck,
    require_aces_home,
)
from fewmoves.formats.boards.scanning import scan
from fewmoves.formats.boards.sheet import Sheet, cards_of
from fewmoves.formats.boards.tokens import COLUMN_WORD
from fewmoves.formats.deal_numbers import find_deal
from fewmoves.formats.text import MAX_BOARD_BYTES, Passage, check_size, clean, naming, read_text
from fewmoves.formats.words import plural

# The rules that a board may state or show. A user who gives one must agree with it, cells apart.
_OWN_RULES = ("cells", "ranks", "columns", *WASTE_OPTIONS)

_PDDL = re.compile(r"\(\s{0,99}define\s{0,99}\(", re.IGNORECASE)


def board_from_file(
    path: FilePath, rules: Rules, board_format: str = "auto", given: Collection[str] = ()
) -> Board:
    """Reads the board in a file, as `board_from_text` does."""
    text = read_text(path, MAX_BOARD_BYTES)
    with naming(path):
        return board_from_text(text, rules, board_format, given)


def board_from_text(
    text: str,
    rules: Rules,
    board_format: str = "golf",
    given: Collection[str] = _OWN_RULES,
    *,
    first_line: int = 1,
) -> Board:
    """Reads a board.

    Args:
        text: A deal's number, or a board in any format.
        rules: The game, and the sizes and the draw that hold unless the text sets them.
        board_format: One of READ_FORMATS. The default suits a deal's key.
        given: The rules that the user chose, which the text may not change.
        first_line: The number of the text's first line in its file.

    Raises:
        InputError: Some part of the text is not understood, or it could be either of two boards.
    """
    layout = READ_FORMATS[check_choice("board format", board_format, tuple(READ_FORMATS))]
    check_size(len(text), MAX_BOARD_BYTES)
    text = clean(text)
    if not text.strip():
        raise InputError("the board is empty")
    if deal := find_deal(rules, text):
        return deal_board(rules, deal)
    if board_format == "pddl" or (layout == "auto" and _PDDL.search(text)):
        from fewmoves.formats.pddl.reading import read_task

        board = read_task(text, rules, given)
        require_aces_home(board)
        return board
    if start := JSON_START.search(text):
        sheet = scan_json(Passage(text, first_line), start.end())
    elif digits := DIGITS_LINE.search(text):
        sheet = scan_digits(Passage(text, first_line), digits)
    else:
        text = DIAGRAM.sub(diagram_as_columns, text)
        sheet = scan(text, first_line, None if layout == "deck" else rules.columns)
    if layout != "auto" and sheet.is_json != (board_format == "solvitaire"):
        raise InputError(f"this is not a board in the {board_format} format")
    _match_rules(sheet, rules, "cells" in given)
    rules = _fitted_rules(sheet, rules, layout, given)
    if rules.kind == "klondike":
        if sheet.possible_draw and "draw" not in (*given, *sheet.other_rules):
            reason = f"it is unclear whether {quote(sheet.possible_draw)} states the draw"
            raise InputError(reason, Remedy("draw", tuple(rules.choices("draw"))))
        stated = sheet.other_rules.keys() & set(WASTE_OPTIONS).difference(given)
        values = {name: remarks.rule_value(sheet.other_rules[name]) for name in stated}
        rules = make_rules(**{**rules.options(), **values})
    _match_other_rules(sheet, rules, given)
    if sheet.ruler and len(sheet.ruler.words) != rules.columns:
        raise wrong_width(len(sheet.ruler.words), rules)
    if sheet.is_json or sheet.columns:
        if len(sheet.columns) != rules.columns:
            raise wrong_width(len(sheet.columns), rules)
        return board_of_sheet(rules, sheet)
    if _is_deck(sheet, rules, layout):
        return _with_kings_checked(_read_deck(sheet, rules, board_format))
    return read_lines(sheet, rules, layout)


def _match_rules(sheet: Sheet, rules: Rules, cells_given: bool) -> None:
    """Refuses a board that names other rules. The user may choose to play it with other cells."""
    if sheet.game not in (None, rules.game):
        remedy = Remedy("game", (str(sheet.game),) if sheet.game in GAMES else ())
        raise InputError(f"this board is for {quote(str(sheet.game))}", remedy)
    remarks.require_any_passes(sheet.few_passes, rules)
    marked = [line.place for line in sheet.card_lines if "<" in line.text]
    if rules.kind == "spider":
        # JSON and our drawing mark cards in other ways. In other games, lower case is no mark.
        piles = [*sheet.columns, *(line.tokens for line in sheet.lines)]
        marked += [token.place for pile in piles for token in pile if token.is_face_down]
    if marked and not rules.hides_cards and not sheet.has_stock:
        raise marked[0].error(f"{rules.game} has no face-down cards", Remedy("game"))
    if not cells_given and sheet.cell_count not in (None, rules.cells):
        raise InputError(f"this board has {sheet.cell_count} cells", Remedy("cells"))
    while cells_given and sheet.cells and len(sheet.cells) > rules.cells and not sheet.cells[-1]:
        sheet.cells.pop()


def _match_other_rules(sheet: Sheet, rules: Rules, given: Collection[str]) -> None:
    """Refuses a board that states another rule, or warns if the user has chosen that rule."""
    for name, value in sheet.other_rules.items():
        is_in_force = rules.kind == "klondike" or name not in WASTE_OPTIONS
        if is_in_force and value != str(getattr(rules, name)):
            error = _other_rule("this board", name, value, rules)
            if name not in given or name in _OWN_RULES:
                raise error
            warnings.warn(InputWarning(error.reason), stacklevel=2)


def check_rules(what: str, claims: Iterable[remarks.TextClaim], rules: Rules) -> None:
    """Refuses a text that claims other rules. `what` names it, as in "the solution"."""
    for subject, value, line in claims:
        if subject == "game" and value != rules.game:
            reason = f"{what} is for {value}, not {rules.game}"
            raise InputError(reason, Remedy("game", (value,)), line=line)
        if subject in remarks.RULES_OF_PLAY and value != str(getattr(rules, subject)):
            raise _other_rule(what, subject, value, rules, line)
        if subject == "few passes":
            remarks.require_any_passes(value, rules, line)
        setting = subject.removesuffix(" used")
        if setting in SIZES:
            stated, actual = int(value), getattr(rules, setting)
            if stated > actual or (stated < actual and subject != "cells used"):
                size = plural(stated, setting[:-1])
                reason = f"{what} is for {size}, but the game has {actual}"
                raise InputError(reason, Remedy(setting, (stated,)), line=line)


def _other_rule(
    what: str, name: str, value: str, rules: Rules, line: int | None = None
) -> InputError:
    """Returns the error for a text that states another value of a rule."""
    choice = remarks.rule_value(value)
    stated, actual = rule_in_words(name, choice), rule_in_words(name, getattr(rules, name))
    reason = f"{what} is for the rule `{stated}`, but the game has `{actual}`"
    return InputError(reason, Remedy(name, (choice,)), line=line)


def _with_kings_checked(board: Board) -> Board:
    """Refuses a deck whose kings are yet to be buried: it would be dealt as another board."""
    rules = board.rules
    if rules.layout != "kings_buried":
        return board
    order, width = fresh_order(board) or [], rules.columns
    kings = [index for index, card in enumerate(order) if rank_of(card) == rules.ranks]
    # The aces that start home were taken out after the burial, and each moved the later cards up.
    for shifts in combinations_with_replacement(range(rules.aces_home + 1), len(kings)):
        places = [*map(operator.add, kings, shifts)]
        if all(place < width or place - width in places for place in places):
            return board
    index = next(king for king in kings if king >= width and king - width not in kings)
    raise InputError(
        f"{rules.game} buries its kings, but this deck puts {card_name(order[index])} on "
        f"{card_name(order[index - width])}; list the cards with the kings buried"
    )


def _is_deck(sheet: Sheet, rules: Rules, layout: str) -> bool:
    """Whether the cards are one list: all on one line, or a card to a line."""
    if layout in ("deck", "rows") or sheet.is_json:
        return layout == "deck"
    if sheet.has_header or sheet.has_stock or rules.columns == 1:
        return False
    lines = [line for line in sheet.lines if not line.is_blank]
    if len(lines) == 1:
        # With every column empty, a screen's top row is all that is left.
        return not len(lines[0].tokens) <= rules.cells + FOUNDATIONS < 4 * rules.ranks
    if len(lines) > len(COLUMN_NAMES):
        return all(len(line.tokens) <= 1 for line in lines)
    # Cards too few to fill a row are the same board as a list and as columns.
    return len(lines) == 4 * rules.ranks < rules.columns and all(
        len(line.words) == 1 and not line.label for line in lines
    )


def _read_deck(sheet: Sheet, rules: Rules, board_format: str) -> Board:
    """Reads one list of cards in dealing order, unless as joined columns it is a Microsoft deal."""
    if sheet.has_header or sheet.stock or sheet.waste:
        raise InputError("a deck in dealing order has no cells, foundations or stock")
    order = [token for line in sheet.lines for token in line.tokens]
    dealt = board_of_deck(rules, order)
    if board_format == "golf" or any("deck" in line.label for line in sheet.lines):
        return dealt
    if rules.hides_cards:
        reason = (
            f"programs deal {rules.game.title()} in different orders, so one list of cards is no "
            "board; write the columns and a line 'Stock:', or put 'Playing Deck:' before a list in "
            "PySolFC's order"
        )
        remedy = Remedy("board_format", ("golf",), "if it is in that order")
        # Lists of deals are read as "line", and have no option for another format.
        raise InputError(reason, *([] if board_format == "line" else [remedy]))
    away = {dealt.hole, *cards_at_home(dealt)}
    cards = (card for card in cards_of(order) if card not in away)
    joined = replace(dealt, columns=tuple(tuple(islice(cards, len(c))) for c in dealt.columns))
    if READ_FORMATS[board_format] == "columns" or _is_grouped_by_column(sheet, dealt):
        if any(dealt.foundations):
            reason = "one list of columns does not show which cards are home; give each a line"
            raise InputError(reason, IF_DECK)
        return joined
    if name := with_deal_name(joined).name:
        reason = f"the cards were read column after column, which makes {name}"
        remedy = Remedy("board_format", ("golf",), "for dealing order")
        warnings.warn(InputWarning(reason, remedy), stacklevel=2)
        return joined
    is_doubtful = rules.foundations != "hole" and joined != dealt and not with_deal_name(dealt).name
    if board_format == "auto" and is_doubtful:
        remedy = Remedy("board_format", ("columns",), "if they are listed column after column")
        warnings.warn(InputWarning("the cards were read in dealing order", remedy), stacklevel=2)
    return dealt


def _is_grouped_by_column(sheet: Sheet, dealt: Board) -> bool:
    """Whether the list is broken, as by wider gaps or blank lines, just where the columns end.

    Raises:
        InputError: It is in groups that are neither the columns nor the rows.
    """
    text = "\n".join(line.text for line in sheet.lines)
    starts = accumulate((len(line.text) + 1 for line in sheet.lines), initial=0)
    spans = [
        (start + word.start, start + word.end)
        for line, start in zip(sheet.lines, starts, strict=False)
        for word in line.words
        if word.token
    ]
    gaps = [text[end:start] for (_, end), (start, _) in pairwise(spans)]
    usual = max(gaps, key=gaps.count, default="")
    breaks = [index for index, gap in enumerate(gaps, 1) if gap != usual]
    sizes = [end - start for start, end in pairwise([0, *breaks, len(spans)])]
    width = dealt.rules.columns
    if sizes == [*map(len, dealt.columns)]:
        return True
    if all(index % width == 0 for index in breaks):
        return False
    # Uneven spaces are only careless, unless they make groups of one size.
    is_marked = any(gap.strip() != usual.strip() for gap in gaps)
    if is_marked or max(sizes) - min(sizes) <= 1:
        reason = (
            f"the cards are in {len(sizes)} groups, which are not the {width} columns of a deal"
        )
        raise InputError(reason, IF_DECK, Remedy("columns"))
    return False


def _fitted_rules(sheet: Sheet, rules: Rules, layout: str, given: Collection[str]) -> Rules:
    """Returns the rules of a sheet that plainly holds a smaller deck.

    Only what was not `given` is worked out, and a whole deck keeps its game's columns.
    """
    if "ranks" not in given:
        piles = [*sheet.columns, *(line.tokens for line in sheet.lines)]
        piles += [sheet.stock or [], sheet.waste or []]
        tokens = [*(token for pile in piles for token in pile), *filter(None, sheet.cells or [])]
        stated = int(sheet.other_rules.get("ranks", rules.ranks))
        ranks = ranks_of_deck(rules, sheet, [*cards_of(tokens)]) or stated
        rules = make_rules(**{**rules.options(), "ranks": ranks})
    is_ours = sheet.game and (sheet.is_json or sheet.ruler)
    if "columns" in given or (rules.ranks == 13 and not is_ours) or _is_deck(sheet, rules, layout):
        return rules
    columns = _count_columns(sheet, layout, rules)
    if columns is None and "ranks" not in given:
        reason = (
            f"this is a deck of {rules.ranks} ranks, but how many columns it lies in is unclear"
        )
        raise InputError(reason, Remedy("columns", condition="unless each starts with ':'"))
    return make_rules(**{**rules.options(), "columns": columns or rules.columns})


def _count_columns(sheet: Sheet, layout: str, rules: Rules) -> int | None:
    """Returns how many columns a smaller deck lies in; None if the text leaves that open."""
    if sheet.is_json:
        return len(sheet.columns)
    if sheet.ruler:
        return len(sheet.ruler.words)
    lines = [line for line in sheet.lines if not line.is_blank]
    lengths = [len(line.tokens) for line in lines]
    if lines and all(COLUMN_WORD.search(line.label) for line in lines):
        return len(lines)
    is_rows = layout == "rows" or any("row" in line.label for line in lines)
    if is_rows or any(None in line.slots for line in lines):
        return max((len(line.words) for line in lines), default=None)
    if lines and all(line.label for line in lines):
        return len(lines)
    # Without labels an empty column leaves no trace, so only the shape of a deal tells.
    if not lines or any(sheet.cells or ()) or any((sheet.heights or {}).values()):
        return None
    if rules.layout == "triangle":
        return len(lines) if lengths == [*range(1, len(lines) + 1)] else None
    if rules.layout == "staircase":
        # Its columns taper just as rows do.
        return None
    is_tapering = all(above >= below for above, below in pairwise(lengths))
    fits_columns = is_tapering and lengths[0] - lengths[-1] <= 1
    fits_rows = layout == "auto" and is_tapering and len(set(lengths[:-1])) <= 1
    if fits_columns and fits_rows:
        # Where it is a deal both ways, the game's own number of columns decides.
        return rules.columns if rules.columns in (len(lines), lengths[0]) else None
    return len(lines) if fits_columns else lengths[0] if fits_rows else None
