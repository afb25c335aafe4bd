"""The work of most commands: one call of the API, whose record is printed as text or as JSON."""

from argparse import Namespace
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from typing import Any, TypeVar

from fewmoves import InputError, Interrupted
from fewmoves.cli import flags
from fewmoves.cli.output import print_json

Answer = TypeVar("Answer")


def call_and_print(
    args: Namespace,
    function: Callable[..., Answer],
    *arguments: object,
    as_text: Callable[[Answer], None],
    as_json: Callable[[Any], None] = lambda record: print_json(record.to_dict()),
    progress: AbstractContextManager[object] | None = None,
    **keywords: object,
) -> Answer:
    """Calls the function with the command's flags and these arguments, and prints its record.

    If Ctrl-C or an error cuts the call short, the record so far is printed before that is raised.
    `progress` is entered for the length of the call, and gives its `on_progress`.
    """
    keywords = flags.keywords(args, function) | keywords
    print_record = as_json if args.json else as_text
    try:
        with progress or nullcontext() as on_progress:
            if on_progress:
                keywords["on_progress"] = on_progress
            record = function(*arguments, **keywords)
    except (Interrupted, InputError) as cause:
        if cause.result is not None:
            print_record(cause.result)
        raise
    print_record(record)
    return record
