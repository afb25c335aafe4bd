"""Works out the rules of a sheet that plainly holds a smaller deck."""

from collections.abc import Collection
from itertools import pairwise

from fewmoves.cards.card import rank_of
from fewmoves.cards.errors import InputError
from fewmoves.cards.games.hole import FIRST_CARD
from fewmoves.cards.rules import Rules, make_rules
from fewmoves.formats.boards.deck_line import is_deck_line
from fewmoves.formats.boards.sheet import Sheet


def fitted_rules(sheet: Sheet, rules: Rules, layout: str, given: Collection[str]) -> Rules:
    """Only what was not `given` is worked out, and a whole deck keeps its game's columns."""
    sizes = rules.parameters()
    if "ranks" not in given:
        sizes["ranks"] = _ranks(sheet, rules) or rules.ranks
    is_listed = layout == "deck" or (not sheet.is_json and is_deck_line(sheet, rules))
    is_ours = sheet.game and (sheet.is_json or sheet.ruler)
    if "columns" not in given and not is_listed and (sizes["ranks"] < 13 or is_ours):
        sizes["columns"] = _columns(sheet, layout) or (rules.columns if "ranks" in given else None)
        if sizes["columns"] is None:
            raise InputError(
                f"this is a deck of {sizes['ranks']} ranks, but how many columns it lies in is "
                "unclear; give --columns, or start each column with ':'"
            )
    return make_rules(**sizes)


def _ranks(sheet: Sheet, rules: Rules) -> int | None:
    """If there are just as many cards as a deck has that ends at the highest of them."""
    piles = [*sheet.columns, *(line.entries for line in sheet.lines), sheet.stock or []]
    entries = [*(entry for pile in piles for entry in pile), *filter(None, sheet.cells or [])]
    cards = [entry.card for entry in entries]
    heights = dict(sheet.heights or {})
    for entry in sheet.home or []:
        heights[entry.card % 4] = max(heights.get(entry.card % 4, 0), rank_of(entry.card))
    if rules.family == "spider":
        ranks = max(map(rank_of, cards), default=0)
        removed = sheet.removed or sum((sheet.heights or {}).values())
        return ranks if ranks > 1 and len(cards) == (8 - removed) * ranks else None
    ranks = max([*map(rank_of, cards), *heights.values()], default=0)
    if rules.family == "hole":
        # Later in the game, the highest cards may simply have been played.
        is_fresh = [entry.card for entry in sheet.home or []] in ([], [FIRST_CARD])
        return ranks if is_fresh and ranks > 2 and len({*cards, FIRST_CARD}) == 4 * ranks else None
    return ranks if 0 < ranks < 13 and len(cards) + sum(heights.values()) == 4 * ranks else None


def _columns(sheet: Sheet, layout: str) -> int | None:
    if sheet.is_json:
        return len(sheet.columns)
    if sheet.ruler:
        return len(sheet.ruler.words)
    lines = [line for line in sheet.lines if not line.is_blank]
    lengths = [len(line.entries) for line in lines]
    if layout == "rows" or any(None in line.slots for line in lines):
        return max((len(line.words) for line in lines), default=None)
    if lines and all(line.label.strip() == ":" for line in lines):
        return len(lines)
    # Without colons an empty column leaves no trace, so only the shape of a deal tells.
    if not lines or any(sheet.cells or ()) or any((sheet.heights or {}).values()):
        return None
    is_tapering = all(above >= below for above, below in pairwise(lengths))
    fits_columns = is_tapering and lengths[0] - lengths[-1] <= 1
    fits_rows = layout == "auto" and is_tapering and len(set(lengths[:-1])) <= 1
    return None if fits_columns == fits_rows else len(lines) if fits_columns else lengths[0]
