"""Tells remarks from data, and finds what the remarks claim.

A reader may pass over a line only if it is a comment, a short title above the data, or a statement
such as `77 moves`. A line that names a card, a move or a place is never a title or a statement, so
data in an unknown notation is refused, and not dropped.
"""

import re
from collections.abc import Iterator, Mapping
from itertools import islice, takewhile
from typing import NamedTuple

from fewmoves.cards.card import SUIT_SYMBOLS
from fewmoves.cards.errors import InputError, quote
from fewmoves.cards.rules import GAME_NAMES, GAMES, SIZES, WASTE_OPTIONS, Rules, make_rules
from fewmoves.choices import AUTOPLAY_RULES
from fewmoves.formats.card_names import GLYPHS
from fewmoves.formats.text import Passage, TextLine

MAX_TITLE_LINES = 5
MAX_TITLE_LENGTH = 160

# All that the user may choose of the rules, the game included.
RULES = tuple(GAMES["klondike"].options())
# Those that the piles of a board do not show.
RULES_OF_PLAY = tuple(name for name in RULES if name not in ("game", *SIZES))
# Games whose names turn up in titles for other reasons.
_EVERYDAY_NAMES = ("fan", "citadel", "good-measure")
SOLVED, GAVE_UP, UNSOLVABLE = "solved", "gave up", "unsolvable"


class TextClaim(NamedTuple):
    """Something that a text says about itself, and that must agree with all the rest.

    The subject is one of RULES, or:

    - "deal";
    - "earlier deal": the deal from which earlier moves reached the entry's position;
    - "possible deal": a number under an unknown name, such as "id", in a record with no deal;
    - "length";
    - "outcome": SOLVED, GAVE_UP or UNSOLVABLE;
    - "autoplay": the rule whose moves are left out, or under which the deal is called lost;
    - "possible draw": words such as "Turn 3", which may state Klondike's draw or count the moves;
    - "few passes": the words that limit the passes through Klondike's stock;
    - "cells used": in prose, as in "done with 3 cells", which more cells do not contradict.
    """

    subject: str
    value: str
    line: int


# A spreadsheet's #N/A is a damaged value, and <##> an unknown card. Neither is a comment.
_COMMENT = re.compile(
    r"(?<![<#])#(?!(?:N/A|[A-Z/0]++[!?])(?:[,;\t\"]|$))|(?<!:)//|^[ \t]*+```\w*+\s*+$"
)
# What looks like a card, a move or a place, in any notation.
_DATA = re.compile(
    rf"""
    [{SUIT_SYMBOLS}♧♢♡♤{GLYPHS}]
    | (?<![^\W_]) (?<!\d\.) (?:
        # A few letters and digits, as cards and moves are spelt; but not 2nd, or v2.
        (?!\d++(?:st|nd|rd|th)\b|v\d)
        (?: [a-z]{{1,2}}+\d{{1,2}}+ | \d{{1,2}}+[a-z]{{1,2}}+ )++ [a-z]?+ \d?+
        # Those of two letters, except the English words "as", "ad" and "ah".
        | [tjqk][cdhs] | [b-d][fh] | a[cf] | (?-i:A[DHS])
        # Cards or moves with nothing between them.
        | (?-i:(?:(?:10|[2-9ATJQK])[CDHS]){{2,}}+)
        | (?:[1-9][0-9a-hr]){{4,}}+(?<=[a-hr])[0-9a-hr]*+
        # Suits, places and moves in words, and runs of small numbers.
        | (?:of\s++)?(?:club|diamond|heart|spade)s?\d*+
        | (?:col|column|stack|pile|cascade|tableau|cell|foundation)\s*+\#?(?:\d\d?|(?-i:[a-l]))
        | (?:to|onto)\s++(?:the\s++|an?\s++)?(?:(?:free\s*+)?cell|foundations?|home|empty)
        | \d\d?\s*+(?:to|-?>|→)\s*+(?:\d\d?|[a-l])
        | \d\d?(?:[\s,]++\d\d?){{2}}
    # A file's name, such as p01.pddl, is no data.
    ) (?![^\W_]|\.[a-z]{{3}})
    """,
    re.I | re.VERBOSE,
)
_WORD_OF_PROSE = re.compile(r"[^\W\d_]{2}|\b\d{4}-\d\d-\d\d\b")
_DURATION = re.compile(r"\b\d++(?:\.\d++)?\s?(?:m?s|[kmg]b)\b", re.I)
_STATISTIC = re.compile(
    r"\b(?:time|took|elapsed|seconds|nodes|states|iterations|memory)\b", re.I | re.ASCII
)

DEAL = r"(?:ms|pysol)?\d{1,20}+"
# As in "Game #617" and "PySolFC deal 32001", but not "deal 1-100" or "game 2.1".
NAMED_DEAL = (
    r"(?:(?P<numbering>microsoft|pysolfc|freecell[ ]pro)[ ])?(?:deal|game)"
    rf"(?:[ _](?:number|no\.?))?[ \t]*+[:=,;]?[ \t]*+\#?(?P<deal>{DEAL})(?![-/.,]?\w)"
)
_NAMED_DEAL = re.compile(rf"\b{NAMED_DEAL}(?P<later>\safter\s\d)?", re.I)
# The rules in the titles that we print, as in "(freecell, 4 cells, build rank)".
_OUR_RULES = re.compile(
    r"\(([a-z-]+)(?=, (?:draw )?\d)((?:, \d\d? [a-z]+)*)((?:, [a-z-]+ [\w-]+)*)\)"
)
# As in "Draw 3", "3-card draw", "Klondike, turn 3" and PySolFC's "Klondike by Threes".
_DRAW = re.compile(
    r"""\b(?:draw(?:[ _]?(?:by|count|mode|size))?[ :=-]*+
        | (?:klondike|solitaire)\W{1,3}(?:by|turn).
        | turn.(?=\w{1,5}\W{1,3}(?:klondike|solitaire)) | (?=\w{1,5}.cards?.draw))
        (\d|one|two|three)s?\b""",
    re.I | re.VERBOSE,
)
# As in "Turn 3", "Flip three" and "3 cards". "Deal 3" is a deal's number, unless it is set off.
_POSSIBLE_DRAW = re.compile(
    r"""\b(?:(?:draw|turn|flip)[a-z]*+\W{0,3}(?:[a-z]{1,8}\W{1,3})?(?:[23]|two|three)s?
        | deal\W{1,3}(?:two|three)s? | (?:klondike|solitaire)[ ]?[,:(-][ ]?deal[ ][23]
        | (?:[23]|two|three)\W?(?:cards?|turn|flip|draw|deal|at[ ]a[ ]time) )\b""",
    re.I | re.VERBOSE,
)
_TAKE_BACK = "take[ _-]?backs?"
_NO_TAKE_BACK = re.compile(
    rf"\b(?:(?:no|without)[ _-]{_TAKE_BACK}|{_TAKE_BACK} ?[:= ] ?(?:no|off|false))\b", re.I
)
# Vegas scoring allows one pass, or three.
_FEW_PASSES = re.compile(
    r"""\b(?:(?:\d|one|two|three|single|no)[ -](?:pass(?:es)?|re-?deals?|times?[ ]through)
        | (?:pass(?:es)?|re-?deals?)(?:[ ]limit)?[ ]?[:=][ ]?
          (?:[1-9]|one|two|three|no(?![ ]limit)|false) | re-?deals[ ]?[:=][ ]?0
        | (?:once|twice)[ ]through | vegas)\b""",
    re.I | re.VERBOSE,
)
_DIGITS = {"one": "1", "two": "2", "three": "3"}
_RULE = "|".join(rule for rule in AUTOPLAY_RULES if rule != "none")
# Our results that leave automatic moves out, or claim a loss under a rule. A length "under horne
# autoplay" does not match, since that plan lists every move.
_OUR_AUTOPLAY = re.compile(rf"\b({_RULE}) autoplay is free|Unsolvable under ({_RULE}) autoplay")
# What `words.home_first_note` writes, as a comment.
HOME_FIRST_NOTE = re.compile(r"# First send [\w, ]{2,300} home, if the game has not\.")
_CELLS = re.compile(r"\b(?:numfcs|(?:free ?)?cells)\s*+[:=]\s*+(\d\d?)\b", re.I)
_CELLS_USED = re.compile(r"\b(\d\d?)[ -](?:free ?)?cells?\b", re.I)
_LENGTH_NAME = r"(?:moves|steps|actions|length|move[ _]count)"
# As in "Length: 77" and "77 moves", but not "at least 77 moves".
_LENGTH = re.compile(
    rf"\b{_LENGTH_NAME}\s*+[:=,;]?\s*+(\d{{1,9}}+)(?![-/.,:]?\w)"
    r"|(?<![\w.,])(?<!least )(?<!after )(?<!most )"
    r"(\d{1,3}(?:,\d{3})++|\d{1,9}+) (?:move|step|action)s?\b",
    re.I,
)
_ONLY_CLAIMS = re.compile(
    rf"(?:\W|{_LENGTH.pattern}|{_CELLS.pattern}|\b(?:number|of|total|solution|plan|in)\b)*+", re.I
)

# The words with which a solver opens the line that gives its result.
_OUTCOME = re.compile(
    r"""\W*+ (?:(?:result|status)\W++)? (?:(?:this|the)\s(?:game|deal|board)\s)? (?:is\s)? (?:
        (?P<unsolvable> unsolve?able | unwinnable | impossible | not\s(?:solve?able|winnable)
            | no\ssolution\sexists | (?-i:Unsolved!) )
        | (?P<gave_up> unsolved | not\ssolved | unknown | intractable | none | gave\sup | error
            | time[d\s]*+out | fail(?:ed|ure)? | aborted | interrupted | out\sof\s\w++
            | (?:\w++\s)?limit | no\s(?:solution|plan) | (?:i\s)?could(?:n't|\snot)\ssolve
            | iterations\scount\sexceeded )
        | (?P<solved> solved | solve?able | optimal | won | success | a\swinner | done | end
            | (?:solution|plan)\sfound | it\scan\sbe\swon )
    ) (?!\w)""",
    re.I | re.VERBOSE,
)
_DOUBT = re.compile(r"\?|\b(?:limit|within|probably|maybe|or|side constraints)\b", re.I)


def without_comment(text: str) -> str:
    """Returns the line up to any `#` or `//`. A Markdown fence is a comment too."""
    if "#" not in text and "//" not in text and "`" not in text:
        return text
    start = _COMMENT.search(text)
    return text[: start.start()].rstrip() if start else text


def is_comment(text: str) -> bool:
    """Whether the whole line is a comment."""
    return not without_comment(text).strip(" \t,;\"'")


def is_title(text: str) -> bool:
    """Whether the line is short prose that names no card, move or place."""
    if len(text.strip()) > MAX_TITLE_LENGTH or not _WORD_OF_PROSE.search(text):
        return False
    return not _DATA.search(_DURATION.sub("", text) if _may_give_time(text) else text)


def is_remark(text: str) -> bool:
    """Whether the line is a comment or a title."""
    return is_comment(text) or is_title(without_comment(text))


def _may_give_time(text: str) -> bool:
    """Whether `3s` would be three seconds here, and not the three of spades."""
    return bool(_STATISTIC.search(text) or _OUTCOME.match(text))


def is_statistic(text: str) -> bool:
    """Whether the line measures a solver's effort, as in `Time: 0.3 s`."""
    return is_title(text) and bool(_STATISTIC.search(text) and re.search(r"\d", text))


def is_statement(text: str) -> bool:
    """Whether the line gives an outcome, a length, the cells or a statistic."""
    return is_title(text) and bool(
        _OUTCOME.match(text) or _ONLY_CLAIMS.fullmatch(text) or is_statistic(text)
    )


def outcome_in(text: str) -> str | None:
    """Returns SOLVED, GAVE_UP or UNSOLVABLE if the line reports that.

    Only plain words count as a claim that no solution exists. fc-solve prints "I could not solve
    this game" at a limit too, and "no solution" may mean that none was found.
    """
    match = _OUTCOME.match(text) if is_title(text) else None
    if match is None:
        return None
    if match["unsolvable"] and not _DOUBT.search(text):
        return UNSOLVABLE
    return SOLVED if match["solved"] else GAVE_UP


def reports_no_solution(text: str) -> bool:
    """Whether the line says that the solver gave up, or that the deal is unsolvable."""
    return outcome_in(text) in (GAVE_UP, UNSOLVABLE)


def game_in(text: str) -> str | None:
    """Returns our name for the game that the text names, if it names one."""
    plain = re.sub("['\u2019]", "", text[:MAX_TITLE_LENGTH].lower()).replace("&", " and ")
    words = f"-{'-'.join(re.findall('[a-z]+', plain))}-"
    # FreeCell comes last, since programs for its relatives are named after it too.
    names = sorted({*GAME_NAMES, *GAMES}, key=lambda name: (name == "freecell", -len(name), name))
    for name in names:
        if f"-{name}-" in words and (name not in _EVERYDAY_NAMES or _is_a_game(name, words, plain)):
            return GAME_NAMES.get(name, name)
    return None


def _is_a_game(name: str, words: str, text: str) -> bool:
    """Whether everyday words name a game: alone, as in our own titles, or beside "deal" or such."""
    label = "(?:game|deal|board|solitaire|patience|variant|preset|g)"
    is_labelled = re.search(f"-{label}-{name}-|-{name}-{label}-", words)
    return words == f"-{name}-" or bool(is_labelled or re.search(rf"\({name}[,)]", text))


def rules_of_play_in(fields: Mapping[str, object], game: str | None = None) -> dict[str, str]:
    """Returns those of RULES_OF_PLAY that the fields state.

    Our own text names only the rules that differ from its game's. For such text, give that `game`.
    """
    own = GAMES.get(game or "")
    stated = {name: str(getattr(own, name)) for name in RULES_OF_PLAY} if own else {}
    for name in fields.keys() & RULES_OF_PLAY:
        text = str(fields[name]).lower()
        value = rule_value(text)
        try:
            stated[name] = str(getattr(make_rules(None, **{name: value}), name))
        except InputError:
            # Another program's "build" may be its version.
            if own or name in WASTE_OPTIONS:
                stated[name] = str(value)
    return stated


def klondike_claims_in(fields: Mapping[str, object]) -> Iterator[TextClaim]:
    """Yields what fields such as `"drawCount": 3` say of Klondike's rules."""
    for name, value in fields.items():
        if name in RULES or not isinstance(value, str | int):
            continue
        words = re.sub("(?<=[a-z])(?=[A-Z])|_", " ", name[:MAX_TITLE_LENGTH])
        for claim in _klondike_claims(f"{words}: {value!s:.{MAX_TITLE_LENGTH}}", 0):
            if value is False and claim.subject == "draw":
                # `"draw3": false` does not say what the draw is.
                yield claim._replace(subject="possible draw", value=words)
            elif value is not False or ":" in claim.value or claim.subject == "take_back":
                # `"redeals": false` is a limit, and `"vegas": false` is none.
                yield claim


def _klondike_claims(text: str, line: int) -> Iterator[TextClaim]:
    for draw in _DRAW.findall(text):
        yield TextClaim("draw", _DIGITS.get(draw.lower(), draw), line)
    yield from (TextClaim("possible draw", words, line) for words in _POSSIBLE_DRAW.findall(text))
    if _NO_TAKE_BACK.search(text):
        yield TextClaim("take_back", "False", line)
    yield from (TextClaim("few passes", words, line) for words in _FEW_PASSES.findall(text))


def rule_value(text: str) -> str | int:
    """Returns the value of a rule, from the text that a claim or a field has for it."""
    if re.fullmatch(r"[0-9]{1,2}(?:\.0+)?", text):
        return int(float(text))
    return {"true": True, "false": False}.get(text.lower(), text[:20])


def deal_of(match: re.Match[str]) -> str:
    """Returns the deal in a match of NAMED_DEAL, spelt as `find_deal` reads it."""
    if not match["numbering"] or not match["deal"].isdigit():
        return match["deal"]
    return ("pysol" if match["numbering"].lower() == "pysolfc" else "ms") + match["deal"]


def claims_in_titles(passage: Passage) -> Iterator[TextClaim]:
    """Yields the claims of the titles with which a text opens."""
    lines = (line for line in passage.lines() if not is_comment(line.text))
    for line in takewhile(lambda line: is_title(line.text), islice(lines, 2 * MAX_TITLE_LINES)):
        yield from claims_in(line)


def require_any_passes(words: str | None, rules: Rules, line: int | None = None) -> None:
    """Refuses a text whose title has these words of a claim of "few passes", if it is Klondike."""
    if words and rules.stock == "waste":
        reason = "our Klondike has no limit on passes; to play that game, remove those words"
        raise InputError(f"the text says {quote(words)}, but {reason}", line=line)


def claims_in(line: TextLine) -> Iterator[TextClaim]:
    """Yields what a title or a statement says of the deal, rules, length and outcome."""
    number, text = line
    if outcome := outcome_in(text):
        yield TextClaim("outcome", outcome, number)
    for match in _NAMED_DEAL.finditer(text):
        yield TextClaim("earlier deal" if match["later"] else "deal", deal_of(match), number)
    if rule := _OUR_AUTOPLAY.search(text):
        yield TextClaim("autoplay", rule[1] or rule[2], number)
    ours = _OUR_RULES.search(text)
    if ours and ours[1] in GAMES:
        yield TextClaim("game", ours[1], number)
        for subject in SIZES:
            if size := re.search(rf"(\d+) {subject[:-1]}", ours[2]):
                yield TextClaim(subject, size[1], number)
        words = re.sub(r"\bno (\w+)", r"\1 false", ours[3].replace("-", "_"))
        changes = dict(re.findall(r"(\w+) (\w+)", words))
        for subject, value in rules_of_play_in(changes, ours[1]).items():
            yield TextClaim(subject, value, number)
    else:
        if (game := game_in(text)) and game != "freecell":
            yield TextClaim("game", game, number)
        yield from _klondike_claims(text, number)
        yield from (TextClaim("cells", cells, number) for cells in _CELLS.findall(text))
        yield from (TextClaim("cells used", cells, number) for cells in _CELLS_USED.findall(text))
    for after_name, before_name in _LENGTH.findall(text):
        yield TextClaim("length", after_name or before_name.replace(",", ""), number)
