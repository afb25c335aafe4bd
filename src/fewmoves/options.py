"""The options that several functions share. Each is declared and documented here, once.

A public function takes a group of them as `**options: Unpack[Group]`. `arguments.py` then checks
them, fills in their defaults and shows them in `help()`, and `cli/flags.py` makes them flags. An
option that only one function has is an ordinary keyword of that function.
"""

import os
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Annotated, Literal, NamedTuple, TypedDict, Union

from fewmoves.cards.constraints import Constraints
from fewmoves.cards.rules import GAMES, Autoplay, Metric
from fewmoves.limits import DEFAULT_TIME_LIMIT_S
from fewmoves.paths import COMMAND, OutputPath

if TYPE_CHECKING:
    from fewmoves.grading.verdict import Verdict
    from fewmoves.planner.model import Model
    from fewmoves.planner.result import Result

EngineName = Literal["auto", "search", "sat", "cpsat"]
FormulaFormat = Literal["dimacs", "wcnf", "wcnf-2022", "cpsat"]
PlotFormat = Literal["png", "pdf", "svg"]
# Text in any notation, a list of moves, or a file.
Solution = str | Sequence[str] | os.PathLike[str]


class Option(NamedTuple):
    help: str
    default: object = None


def _one_of(names: Iterable[str]) -> str:
    *others, last = (f'"{name}"' for name in names)
    return f"{', '.join(others)} or {last}"


class RulesOptions(TypedDict, total=False):
    game: Annotated[str | None, Option(f'The game, by default "freecell": {_one_of(GAMES)}.')]
    cells: Annotated[int | None, Option("The free cells, from 0 to 10, if not the game's own.")]
    suits: Annotated[int | None, Option("Spider's suits: 1, 2 or 4.")]
    ranks: Annotated[int | None, Option("The highest rank, for a smaller deck.")]
    columns: Annotated[int | None, Option("The columns, up to 18, if not the game's own.")]
    build: Annotated[
        str | None,
        Option(
            'Which cards may lie on one of the next rank: those of the other "colour", of its '
            '"suit", or of any suit ("rank").'
        ),
    ]
    fill: Annotated[
        str | None, Option('Which cards may fill an empty column: "any", "kings" or "none".')
    ]
    run_moves: Annotated[
        str | None,
        Option(
            '"limited": a run needs free cells or columns to move. "unlimited": it needs none, and '
            "counts as one move."
        ),
    ]
    aces_home: Annotated[int | None, Option("How many aces start on the foundations, up to 4.")]
    draw: Annotated[int | None, Option("The cards that a draw turns in Klondike: 1, 2 or 3.")]
    take_back: Annotated[
        bool | None,
        Option("Whether cards may leave a foundation in Klondike, as by default."),
    ]


class MetricOption(TypedDict, total=False):
    metric: Annotated[
        Metric,
        Option(
            '"cards" counts each card that moves; "runs" counts a legal run as one move; "player" '
            "does too, and leaves automatic moves out.",
            "cards",
        ),
    ]


class CountingOptions(MetricOption, total=False):
    autoplay: Annotated[
        Autoplay | None,
        Option(
            'The rule by which the game sends cards home by itself: "none", "horne", "raymond" or '
            '"greedy". By default it is "horne" for the "player" metric, and else "none".'
        ),
    ]


class ReadingOptions(MetricOption, total=False):
    format: Annotated[
        str, Option("The name of the moves' notation, if it is not to be recognised.", "auto")
    ]
    autoplay: Annotated[
        str,
        Option(
            'The rule by which foundation moves were left out: "none", "horne", "raymond" or '
            '"greedy". "auto" tries those that the notation\'s programs use.',
            "auto",
        ),
    ]
    empty_column: Annotated[
        str,
        Option(
            'How many cards go to an empty column where no count is written: "one", "longest" or '
            '"search". "auto" tries each.',
            "auto",
        ),
    ]


class ConstraintsOption(TypedDict, total=False):
    constraints: Annotated[
        Constraints | None, Option("Side constraints that a solution must keep.")
    ]


class MemoryOption(TypedDict, total=False):
    memory_limit_mb: Annotated[
        float | None, Option("The memory limit, in megabytes. By default, half of what is free.")
    ]


class MeterOptions(MemoryOption, total=False):
    time_limit_s: Annotated[
        float | None,
        Option(
            "The time limit, in seconds. By default there is none, except that a run which might "
            f"never end gets {DEFAULT_TIME_LIMIT_S:g}. A limit of infinity lifts that too."
        ),
    ]


class LimitOptions(MeterOptions, total=False):
    state_limit: Annotated[int | None, Option("The most states that the searches may expand.")]


class JobsOption(TypedDict, total=False):
    jobs: Annotated[int, Option("The cores to use; by default 1.", 1)]


class WorkersOption(TypedDict, total=False):
    jobs: Annotated[int | None, Option("How many boards to solve at once; by default, one a core.")]


class ProgressOption(TypedDict, total=False):
    on_progress: Annotated[
        Callable[["Result"], None] | None,
        Option(
            "Gets the `Result` so far, many times a second. It may stop the run by raising "
            "`KeyboardInterrupt`."
        ),
    ]


class AuditOption(TypedDict, total=False):
    audit: Annotated[bool, Option("Prove the result again, with the verifier's own search.", False)]


class EngineOption(TypedDict, total=False):
    engine: Annotated[
        EngineName,
        Option(
            'What proves the lower bound: "search", "sat" or "cpsat". "auto" takes the fastest '
            "that can do the job.",
            "auto",
        ),
    ]


class WithoutOption(TypedDict, total=False):
    without: Annotated[
        str | Sequence[str] | None,
        Option(
            "Reductions of the search, or families of clauses of the formula, to switch off. That "
            "changes the work, and never the optimum. An unknown name lists the known ones."
        ),
    ]


class FastOption(TypedDict, total=False):
    fast: Annotated[bool, Option("Stop at a good solution, proved shortest or not.", False)]


class StartOption(TypedDict, total=False):
    start_from: Annotated[
        Union[Solution, "Verdict", None],
        Option(
            "A winning solution, as the first upper bound. In Python, also the `Verdict` on one."
        ),
    ]


class RequireOption(TypedDict, total=False):
    require: Annotated[
        Callable[["Model"], Iterable[Iterable[int]]] | None,
        Option(
            "A function that gets each horizon's `Model`, and returns more clauses that the "
            "solution must satisfy. The search obeys those that look at one move and the "
            "positions around it, and SAT or CP-SAT any others."
        ),
    ]


class OwnModelOptions(EngineOption, WithoutOption, RequireOption, total=False):
    solver: Annotated[
        str | Sequence[str] | None,
        COMMAND,
        Option(
            "The command of an outside SAT solver. It is given a DIMACS file, as its last argument "
            "or in place of `{}`, and answers as in the SAT competitions."
        ),
    ]


class CertificateOption(TypedDict, total=False):
    certificate: Annotated[OutputPath | None, Option("A file to write the proof to, for checking.")]


class PageOption(TypedDict, total=False):
    html: Annotated[OutputPath | None, Option("A page to write, which plays the solution.")]


class PlotOptions(TypedDict, total=False):
    plot_format: Annotated[
        PlotFormat | None,
        Option('The format of the plots: "png" by default, or for a paper "pdf" or "svg".'),
    ]


class FormulaOptions(ConstraintsOption, WithoutOption, total=False):
    plain: Annotated[
        bool,
        Option(
            "Use the plain model, with its variables named. The default formula is much faster to "
            "refute, but leaves plans out, so no clause may be added to it.",
            False,
        ),
    ]


# The groups that the functions take.


class _RunOptions(CountingOptions, LimitOptions, ProgressOption): ...


class _SolvingOptions(AuditOption, FastOption, StartOption, OwnModelOptions, ConstraintsOption): ...


class _OneBoardOptions(_RunOptions, JobsOption): ...


class HintOptions(ConstraintsOption, _OneBoardOptions): ...


class DecideOptions(
    AuditOption,
    WithoutOption,
    RequireOption,
    ConstraintsOption,
    CertificateOption,
    _OneBoardOptions,
): ...


class BoundOptions(OwnModelOptions, ConstraintsOption, CertificateOption, _OneBoardOptions): ...


class SolveOptions(_SolvingOptions, CertificateOption, PageOption, _OneBoardOptions): ...


class SolveManyOptions(_SolvingOptions, _RunOptions, WorkersOption): ...


class BatchOptions(
    RulesOptions,
    CountingOptions,
    EngineOption,
    WithoutOption,
    FastOption,
    AuditOption,
    ConstraintsOption,
    LimitOptions,
    WorkersOption,
): ...


class VariantOptions(RulesOptions, ConstraintsOption, total=False):
    metric: Annotated[Metric | None, Option("The metric that the moves were counted in.")]
    autoplay: Annotated[
        Autoplay | None, Option("The autoplay rule that the deals were played under.")
    ]
    without: Annotated[
        str | Sequence[str] | None, Option("The reductions that the batch switched off.")
    ]
    engine: Annotated[EngineName | None, Option("The engine in which it switched them off.")]


class ReportOptions(VariantOptions, PlotOptions): ...


class VerifyOptions(ReadingOptions, ConstraintsOption): ...


class GradeOptions(RulesOptions, VerifyOptions, LimitOptions, JobsOption, ProgressOption): ...


class AnalyzeOptions(VerifyOptions, PageOption, LimitOptions, JobsOption): ...


class AnalyzeManyOptions(RulesOptions, VerifyOptions, LimitOptions, JobsOption): ...


class EncodeOptions(MetricOption, FormulaOptions): ...


class SuiteOptions(RulesOptions, EncodeOptions, LimitOptions, WorkersOption): ...


class CheckOptions(MeterOptions, JobsOption): ...
