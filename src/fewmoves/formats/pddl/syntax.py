"""PDDL's nested lists.

The `pddl` package does not fit: it keeps facts as a set, and their order is that of the columns.
"""

import re
from dataclasses import dataclass, field

from fewmoves.cards.errors import InputError, quote
from fewmoves.formats.remarks import is_remark

_TOKEN = re.compile(r";.*|[()\n]|[^\s();]+")
_DEEPEST = 20


@dataclass
class Form:
    """A list in brackets, in lower case, since PDDL's names have no case."""

    line: int
    items: "list[Form | str]" = field(default_factory=list)

    @property
    def words(self) -> tuple[str, ...]:
        return tuple(item for item in self.items if isinstance(item, str))

    @property
    def parts(self) -> "list[Form]":
        return [item for item in self.items if isinstance(item, Form)]

    @property
    def head(self) -> str:
        return "".join(self.words[:1])


def read_forms(text: str) -> Form:
    """Returns the whole text as one list. Only a title may stand outside its brackets."""
    line, open_forms, lines = 1, [Form(1)], text.split("\n")
    last_title = 0
    for token in _TOKEN.findall(text.lower()):
        if token == "\n":
            line += 1
        elif token == "(":
            if len(open_forms) > _DEEPEST:
                raise InputError("the brackets are nested too deeply", line=line)
            open_forms.append(Form(line))
            open_forms[-2].items.append(open_forms[-1])
        elif token == ")":
            if len(open_forms) == 1:
                raise InputError("a bracket closes that never opened", line=line)
            open_forms.pop()
        elif token[0] != ";" and len(open_forms) == 1:
            if line != last_title and not is_remark(lines[line - 1]):
                raise InputError(f"{quote(token)} stands outside the task", line=line)
            last_title = line
        elif token[0] != ";":
            open_forms[-1].items.append(token)
    if len(open_forms) > 1:
        raise InputError("this bracket is never closed", line=open_forms[-1].line)
    return open_forms[0]
