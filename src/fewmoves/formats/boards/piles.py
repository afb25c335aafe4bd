"""Makes a board of a sheet, with the piles that the rules declare, and checks its cards."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace
from itertools import chain

from fewmoves.cards.board import Board
from fewmoves.cards.card import SUITS, Card, card_name, card_names, make_card, rank_of, suit_of
from fewmoves.cards.deals import FIRST_IN_HOLE, deck_of, lay_out
from fewmoves.cards.errors import InputError, Remedy
from fewmoves.cards.rules import ADJUSTABLE, Rules
from fewmoves.formats.boards.face_down import (
    count_face_down,
    with_face_down_settled,
    with_runs_face_up,
)
from fewmoves.formats.boards.sheet import Place, Sheet, Slots, Token, cards_of
from fewmoves.formats.card_names import NEEDS_EVERY_CARD
from fewmoves.formats.words import plural

# The search packs the height of every pile of a hole game into one word.
_MAX_HEIGHT_BITS = 50


def board_of_deck(rules: Rules, order: list[Token]) -> Board:
    """Returns the deal of cards that are in dealing order. The hole's card may be left out."""
    cards = cards_of(order)
    lacks_hole = rules.foundations == "hole" and FIRST_IN_HOLE not in cards
    _check_cards(rules, [*order, *_at_home([FIRST_IN_HOLE] * lacks_hole)])
    return lay_out(rules, cards)


def board_of_sheet(rules: Rules, sheet: Sheet) -> Board:
    """Returns the board of a sheet whose columns are filled in."""
    columns, stock, waste = sheet.columns, sheet.stock or [], sheet.waste or []
    if sheet.waste is not None and rules.stock != "waste":
        raise InputError(f"{rules.game} has no waste", Remedy("game", ("klondike",)))
    if stock and rules.stock == "none":
        remedy = Remedy("game", ("klondike", "spider"))
        raise stock[0].place.error(f"{rules.game} has no stock", remedy)
    cells = _checked_cells(sheet, rules)
    in_play = [*filter(None, cells), *chain(*columns, stock, waste)]
    held = tuple(token.card if token else None for token in cells)
    board = Board(
        rules, tuple(map(cards_of, columns)), held, stock=cards_of(stock), waste=cards_of(waste)
    )
    if rules.foundations == "hole":
        if sheet.heights or len(sheet.home or []) > 1:
            raise InputError(f"{rules.game} has one foundation, written as 'Foundations: AS'")
        [top] = sheet.home or _at_home([FIRST_IN_HOLE])
        # Once play has begun, the cards that are not listed lie in the hole.
        _check_cards(rules, [*in_play, top], may_be_missing=top.card != FIRST_IN_HOLE)
        if sum(len(column).bit_length() for column in columns) > _MAX_HEIGHT_BITS:
            raise InputError("the piles are too tall for this game")
        board = replace(board, hole=top.card)
    else:
        is_of_runs = rules.foundations == "runs"
        counts = (
            _removed_runs(sheet, rules, in_play) if is_of_runs else _heights(sheet, rules.ranks)
        )
        if rules.aces_home and not sheet.has_foundations:
            # The rules say that so many aces are home, so the text need not.
            absent = tuple(int(make_card(1, suit) not in cards_of(in_play)) for suit in range(4))
            counts = absent if sum(absent) == rules.aces_home else counts
        board = replace(board, foundations=counts)
        _check_cards(rules, [*_at_home(cards_at_home(board)), *in_play])
        require_aces_home(board)
    if rules.stock == "rows" and len(stock) % rules.columns:
        raise InputError(f"the stock has {len(stock)} cards, which is not a whole number of rows")
    if not rules.hides_cards:
        return board
    board = replace(board, face_down=count_face_down(columns))
    if not sheet.counts_face_down:
        return with_face_down_settled(board, sheet.has_header)
    return with_runs_face_up(board, may_be_deal=False) if rules.kind == "klondike" else board


def require_aces_home(board: Board) -> None:
    """Refuses a board with fewer aces home than its deal has, since no card comes back."""
    rules, aces = board.rules, sum(map(bool, board.foundations))
    if aces < rules.aces_home:
        due = plural(rules.aces_home, "ace")
        reason = f"{rules.game} starts with {due} home, but the board has {aces}"
        raise InputError(reason, Remedy("game"), Remedy("aces_home", (aces,)))


def cards_at_home(board: Board) -> list[Card]:
    """Lists the cards that the board's `foundations` count."""
    run, is_of_runs = [*range(1, board.rules.ranks + 1)], board.rules.foundations == "runs"
    return [
        make_card(rank, suit)
        for suit, count in enumerate(board.foundations)
        for rank in (run * count if is_of_runs else run[:count])
    ]


def _at_home(cards: Iterable[Card]) -> list[Token]:
    return [Token(card, Place(detail="the foundations")) for card in cards]


def ranks_of_deck(rules: Rules, sheet: Sheet, cards: list[Card]) -> int | None:
    """Returns the highest rank, if these cards and those at home make a whole deck."""
    ranks = max(map(rank_of, cards), default=0)
    if rules.foundations == "hole":
        # Later in the game, the highest cards may simply have been played.
        is_fresh = cards_of(sheet.home or []) in ((), (FIRST_IN_HOLE,))
        size = len({*cards, FIRST_IN_HOLE}) if is_fresh else 0
    elif rules.foundations == "runs":
        counts = (sheet.heights or {}).values()
        size = len(cards) + ranks * (
            sheet.removed or sum(counts if rules.stock == "rows" else map(bool, counts))
        )
    else:
        heights = _heights(sheet)
        ranks, size = max(ranks, *heights), len(cards) + sum(heights)
    is_whole = ranks in ADJUSTABLE[rules.kind]["ranks"] and size == 4 * rules.decks * ranks
    return ranks if is_whole else None


def _heights(sheet: Sheet, most: int = 13) -> tuple[int, ...]:
    """Returns the foundations by suit. Listed cards may be all that are home, or just the tops."""
    heights = [(sheet.heights or {}).get(suit, 0) for suit in range(4)]
    for card in cards_of(sheet.home or []):
        heights[suit_of(card)] = max(heights[suit_of(card)], rank_of(card))
    for suit, height in zip(SUITS, heights, strict=True):
        if not 0 <= height <= most:
            raise InputError(f"the foundation of {suit} cannot stand at {height}")
    return tuple(heights)


def _removed_runs(sheet: Sheet, rules: Rules, in_play: list[Token]) -> tuple[int, ...]:
    if sheet.removed:
        # Our drawing only counts them, and the missing aces tell their suits.
        finished = [make_card(1, suit) for suit in sheet.finished_suits]
        deck = deck_of(rules, [*cards_of(in_play), *finished])
        gone = Counter(deck) - Counter(cards_of(in_play))
        runs = tuple(gone[make_card(1, suit)] for suit in range(4))
        if sum(runs) == sheet.removed:
            return runs
    if sheet.home:
        kings = [token.card for token in sheet.home if rank_of(token.card) == rules.ranks]
        runs = tuple(sum(suit_of(king) == suit for king in kings) for suit in range(4))
        for token in sheet.home:
            if not runs[suit_of(token.card)]:
                raise token.place.error(f"only whole suits go home in {rules.game}")
        return runs
    removed = tuple((sheet.heights or {}).get(suit, 0) for suit in range(4))
    if rules.stock == "none":
        # fc-solve writes a suit that has been removed as H-K, and our JSON counts it as one run.
        if not {*removed} <= ({0, 1, rules.ranks} if sheet.is_json else {0, rules.ranks}):
            raise InputError(f"only whole suits go home in {rules.game}, as in H-K C-0")
        return tuple(min(height, 1) for height in removed)
    if not all(0 <= runs <= 8 for runs in removed):
        raise InputError("Spider's foundations count the runs removed in each suit, as in C-2")
    return removed


def _checked_cells(sheet: Sheet, rules: Rules) -> Slots:
    slots = sheet.cells or []
    if len(slots) > rules.cells:
        raise sheet.cells_place.error(
            f"{len(slots)} cells, but the game has {rules.cells}", Remedy("cells"), Remedy("game")
        )
    return slots + [None] * (rules.cells - len(slots))


def _check_cards(rules: Rules, tokens: list[Token], *, may_be_missing: bool = False) -> None:
    """Refuses a board whose cards are not those of the deck."""
    cards = sorted(cards_of(tokens))
    for suits in rules.choices("suits"):
        if suits != rules.suits and cards == sorted(deck_of(replace(rules, suits=suits), cards)):
            reason = f"the board has {plural(suits, 'suit')}, not {rules.suits}"
            raise InputError(reason, Remedy("suits", (suits,)))
    places = defaultdict(list)
    for token in tokens:
        places[token.card].append(str(token.place))
    wanted = Counter(deck_of(rules, cards))
    faults = []
    for card, found in places.items():
        if not wanted[card]:
            faults.append(f"{card_name(card)} ({found[0]}) is not in this deck")
        elif len(found) > wanted[card]:
            times = "is doubled" if wanted[card] == 1 and len(found) == 2 else "appears too often"
            faults.append(f"{card_name(card)} {times} ({' and '.join(found[:3])})")
    faults = faults[:3]
    missing = [card for card in sorted(wanted) if len(places[card]) < wanted[card]]
    if missing and (faults or not may_be_missing):
        more = f" and {len(missing) - 8} more" if len(missing) > 8 else ""
        verb = "is" if len(missing) == 1 else "are"
        faults.append(f"{', '.join(card_names(missing[:8]))}{more} {verb} missing")
        faults += [NEEDS_EVERY_CARD] if rules.hides_cards and len(faults) == 1 else []
    if faults:
        raise InputError("; ".join(faults))
