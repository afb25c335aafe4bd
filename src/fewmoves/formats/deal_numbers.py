"""Deal numbers as people write them."""

import re

from fewmoves.cards.errors import InputError, quote
from fewmoves.cards.rules import Rules
from fewmoves.cards.shuffles import DealNumber

_DEAL_NUMBER = re.compile(
    r"(?:(ms|microsoft|pysol(?:fc)?)[ :-]?)?#?([-+]?\d{1,3}(?:[,_]\d{3})+|[-+]?\d+)",
    re.IGNORECASE | re.ASCII,
)


def find_deal_number(text: str, pysol_by_default: bool = False) -> DealNumber | None:
    """Reads `617`, `ms617` or `pysol617`."""
    match = _DEAL_NUMBER.fullmatch(text.strip())
    if not match:
        return None
    if len(match[2]) > 30:
        raise InputError(f"deal number {quote(match[2])} is out of range")
    is_pysol = match[1].lower().startswith("p") if match[1] else pysol_by_default
    return DealNumber(int(match[2].replace(",", "")), is_pysol).checked()


def find_deal(rules: Rules, text: str) -> DealNumber | None:
    return find_deal_number(text, (rules.numbering == "pysol"))


def is_deal_number(text: str) -> bool:
    """Whether it is written as one, in range or not."""
    return bool(_DEAL_NUMBER.fullmatch(text.strip()))
