"""Deal numbers as people write them."""

import re

from fewmoves.cards.errors import InputError, quote
from fewmoves.cards.rules import Rules
from fewmoves.cards.shuffles import DealNumber

# A deal of Klondike as 156 digits, whole or damaged. It is never a deal's number.
DIGIT_DECK = r"(?:[0-9]{150,160}+(?![0-9])|(?:(?:0[1-9]|1[0-3])[1-4]){11}[0-9]*+)"
_DEAL_NUMBER = re.compile(
    rf"(?!{DIGIT_DECK})"
    r"(?:(ms|microsoft|pysol(?:fc)?)[ :-]?)?#?([-+]?\d{1,3}(?:[,_]\d{3})+|[-+]?\d+)",
    re.IGNORECASE | re.ASCII,
)


def find_deal(rules: Rules, text: str) -> DealNumber | None:
    """Reads `ms617`, `pysol617`, or `617` in the numbering of the rules."""
    if len(text) < 10 and text.isascii() and text.isdigit():
        return DealNumber(int(text), rules.numbering == "pysol").checked()
    match = _DEAL_NUMBER.fullmatch(text.strip())
    if not match:
        return None
    if len(match[2]) > 30:
        raise InputError(f"deal number {quote(match[2])} is out of range")
    is_pysol = (match[1] or rules.numbering).lower().startswith("p")
    return DealNumber(int(match[2].replace(",", "")), is_pysol).checked()


def is_digit_deck(text: str) -> bool:
    return bool(re.fullmatch(DIGIT_DECK, text.strip()))


def is_deal_number(text: str) -> bool:
    """Whether the text is written as a deal's number, in range or not."""
    return bool(_DEAL_NUMBER.fullmatch(text.strip()))
