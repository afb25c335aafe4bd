"""Prints reference.md, the API's reference, from the docstrings.

python docs/make_reference.py > docs/reference.md
"""

import inspect
import re
import textwrap
from collections.abc import Iterator

import fewmoves

INTRODUCTION = """\
# API reference

This page is made from the docstrings, by `make_reference.py`.
[The Python API](api.md) has examples."""


def signature(name: str, function: object) -> str:
    """Returns the call with its defaults, and without its annotations."""
    parameters = [
        parameter.replace(annotation=parameter.empty)
        for parameter in inspect.signature(function).parameters.values()
        if parameter.name != "self"
    ]
    text = name + str(inspect.Signature(parameters))
    return re.sub(r"<function (\w+).*?>|functools.partial\(.*?\)(?=,)", "...", text)


def markdown(docstring: str) -> str:
    """Turns sections such as `Args:` into lists."""
    blocks = []
    for block in docstring.split("\n\n"):
        heading, _, body = block.partition("\n")
        if heading in ("Args:", "Attributes:", "Raises:"):
            items = re.split(r"\n(?=\S)", textwrap.dedent(body))
            lines = ["- `{}`: {}".format(*" ".join(item.split()).split(": ", 1)) for item in items]
            block = "\n".join([f"**{heading}**", "", *lines])
        elif heading == "Returns:":
            block = "**Returns:** " + " ".join(body.split())
        blocks.append(block)
    return "\n\n".join(blocks)


def members(cls: type) -> Iterator[str]:
    """Describes the class's own public methods and properties that have docstrings."""
    for name, member in vars(cls).items():
        if not name.startswith("_") and (text := getattr(member, "__doc__", None)):
            if inspect.isfunction(member):
                name = signature(name, member)
            elif not inspect.isdatadescriptor(member) and not hasattr(member, "func"):
                continue
            yield f"### `{cls.__name__}.{name}`\n\n{markdown(inspect.cleandoc(text))}"


def reference() -> str:
    public = {name: getattr(fewmoves, name) for name in fewmoves.__all__ if name[0] != "_"}
    parts = [INTRODUCTION]
    for name, value in sorted(public.items(), key=lambda item: (item[0][0].isupper(), item[0])):
        parts.append(f"## {name}")
        if inspect.isfunction(value):
            call = textwrap.fill(signature(name, value), 96, subsequent_indent="    ")
            parts.append(f"```text\n{call}\n```")
        parts.append(markdown(inspect.getdoc(value)))
        if inspect.isclass(value):
            parts += members(value)
    return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    print(reference(), end="")
