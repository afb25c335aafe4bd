"""Checks that a sheet has the cards and the cells of its game."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from fewmoves.cards.card import Card, card_name, card_names
from fewmoves.cards.errors import InputError
from fewmoves.cards.rules import Rules
from fewmoves.formats.boards.sheet import Entry, Sheet, Slots


def checked_cells(sheet: Sheet, rules: Rules) -> Slots:
    slots = sheet.cells or []
    if len(slots) > rules.cells:
        raise InputError(
            f"{sheet.cells_place}: {len(slots)} cells, but the game has {rules.cells}; "
            "give --cells or --game"
        )
    return slots + [None] * (rules.cells - len(slots))


def check_cards(
    entries: Iterable[Entry], deck: Iterable[Card], *, may_be_missing: bool = False
) -> None:
    """Refuses a board whose cards are not those of the deck."""
    places = defaultdict(list)
    for entry in entries:
        places[entry.card].append(entry.place)
    wanted = Counter(deck)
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
    if faults:
        raise InputError("; ".join(faults))
