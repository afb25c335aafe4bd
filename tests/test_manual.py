"""What the manual shows works: its examples, names, options, JSON keys and exit statuses."""

import inspect
import json
import os
import re
import runpy
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from helpers import ENDGAME, ROOT, STORED, run

import fewmoves
from fewmoves.cards import scopes
from fewmoves.cards.rules import GAMES
from fewmoves.cli.commands import COMMANDS

PAGES = {
    str(path.relative_to(ROOT)): path.read_text()
    for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
}

GUIDES = ["proving", "lower-bounds", "grading", "deciding", "counting", "analysis"]

RESULT = (
    "status lower_bound upper_bound moves metric proved_by stop_reason seconds states certified "
    "certified_bound"
)
SOLVE = f"{RESULT} board game cells"
VERDICT = (
    "valid outcome moves_written single_card_moves failed_move reason metric format autoplay "
    "empty_column notes moves"
)
MANY = (
    "valid moves_written single_card_moves failed_move reason solutions won illegal unfinished "
    "no_solution rows"
)
CHECK = "valid reason status lower_bound upper_bound board constraints metric"
BOARD = "game name columns cells foundations"
TOTALS = (
    "rules deals optimal solved unsolvable unknown total_moves total_lower_bound win_rate "
    "win_rate_interval imported causes cpu_seconds hardest longest shortest"
)

# A command, its exit status, and its JSON keys. It runs among the files of `folder`.
CALLS = [
    ("solve endgame --audit", 0, f"{SOLVE} audited"),
    ("solve endgame --fast --start-from win", 0, SOLVE),
    ("solve 11982", 3, SOLVE),
    ("solve 1 --state-limit 10", 4, SOLVE),
    ("solve 0", 2, ""),
    ("bound 1 --state-limit 10", 0, f"{SOLVE} lattice"),
    ("bound 1 --state-limit 10 --engine sat --certificate new.cert", 4, SOLVE),
    ("verify endgame win", 0, f"{VERDICT} length board"),
    ("verify endgame win --gap", 0, f"{VERDICT} status lower_bound upper_bound gap"),
    ("verify 1 win", 1, VERDICT),
    ("verify many", 1, MANY),
    ("replay endgame win --html page.html", 0, f"{VERDICT} length"),
    ("replay 1 win --html page.html", 1, VERDICT),
    ("show 1", 0, BOARD),
    ("show 1 --game black-hole", 0, f"{BOARD} hole"),
    ("show 1 --game spider", 0, f"{BOARD} stock face_down"),
    ("check freecell-1.cert", 0, CHECK),
    ("check freecell-1.cert --unpack proof", 0, "files"),
    ("check cut.cert", 1, CHECK),
    ("check win", 2, ""),
    ("batch 2 --fast --store store-1.db", 0, f"{TOTALS} skipped"),
    ("report store-1.db", 0, TOTALS),
    ("salvage store-1.db --store new.db", 0, "saved is_complete lost_pages refused_rows by_rules"),
    ("import table-1.tsv --store new.db", 0, TOTALS),
]


def examples(page, language):
    return re.findall(rf"```{language}\n(.*?)```", PAGES[page], re.DOTALL)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    shutil.copytree(STORED, tmp_path, dirs_exist_ok=True)
    (tmp_path / "endgame").write_text(ENDGAME)
    (tmp_path / "win").write_text("1A 1F AF")
    (tmp_path / "many").write_text("1: 1A 1F\n2: 1F 1A\n")
    (tmp_path / "cut.cert").write_bytes((STORED / "freecell-1.cert").read_bytes()[:200])
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page, "python")])
def test_the_python_examples_run(page, folder):
    exec("\n".join(examples(page, "python")), {})


def shell(script, folder):
    for name in ("their-solution.txt", "game.txt"):
        number, count = (1, None) if name.startswith("their") else (3, 20)
        (folder / name).write_text(" ".join(fewmoves.published(number).moves[:count]))
    path = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
    environment = os.environ | {"PATH": path}
    command = ["bash", "-e", "-c", script]
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.peers
@pytest.mark.parametrize("name", GUIDES)
def test_the_guides_commands_run(name, tmp_path):
    shell("".join(examples(f"docs/{name}.md", "sh")), tmp_path)


@pytest.mark.slow
def test_the_readmes_commands_run(tmp_path):
    # The server runs until Ctrl-C, and has tests of its own.
    shell("\n".join(re.findall(r"\| `(fewmoves (?!serve).*)` \|", PAGES["README.md"])), tmp_path)


def test_the_readmes_session_is_real(tmp_path):
    [session] = examples("README.md", "console")
    for command, shown in re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", session, re.MULTILINE):
        pattern = "(?s:.*)".join(map(re.escape, shown.split("...\n")))
        assert re.fullmatch(pattern, shell(command, tmp_path))


@pytest.mark.slow
def test_the_notebook_runs(monkeypatch):
    monkeypatch.setenv("MPLBACKEND", "agg")
    cells = json.loads((ROOT / "examples" / "study.ipynb").read_text())["cells"]
    names = {}
    exec("\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"), names)
    assert names["won"].groupby("cells").gap.mean().is_monotonic_decreasing
    assert set(names["study"].status) == {"optimal"}
    assert not names["comparison"].contradictions


def test_the_reference_is_made_from_the_code():
    make_reference = runpy.run_path(str(ROOT / "docs" / "make_reference.py"))["reference"]
    assert make_reference() == PAGES["docs/reference.md"]


def test_a_new_game_and_a_new_scope_appear_in_the_reference(monkeypatch):
    monkeypatch.setitem(GAMES, "new-game", replace(GAMES["bakers"], game="new-game", fill="none"))
    monkeypatch.setattr(scopes, "NEW", scopes.Scope("a new engine", {}), raising=False)
    text = runpy.run_path(str(ROOT / "docs" / "make_reference.py"))["reference"]()
    assert re.search("^### .*`new-game`", text, re.M)
    assert re.search(r"^\| .*new engine.* \| `none` \| no \| no \| no \|$", text, re.M)


@pytest.mark.parametrize("page", PAGES)
def test_every_source_file_that_a_page_names_exists(page):
    pattern = r"[\w./-]+\.(?:py|pyi|hpp|cpp|lean|toml|yml)\b|(?<=`)[a-z_]+/[\w/]*(?=`)"
    folders = ["src", "encode", "verify", "planner", "tests", "experiments", "docs", ".github"]
    paths = [*ROOT.glob("*"), *(path for name in folders for path in (ROOT / name).rglob("*"))]
    names = {name.strip("./") for name in re.findall(pattern, PAGES[page])}
    endings = [str(path).replace("/.", "/") for path in paths]
    assert [name for name in names if not any(e.endswith(f"/{name}") for e in endings)] == []


def test_the_games_page_has_every_game():
    assert [game for game in GAMES if f"| `{game}`" not in PAGES["docs/games.md"]] == []


def test_the_api_page_names_every_function_and_no_other():
    table = PAGES["docs/api.md"].partition("## Which function")[2].partition("##")[0]
    named = set(re.findall(r"`(\w+)`", "".join(re.findall(r"^\|.*?\|(.*?)\|", table, re.M))))
    functions = {name for name in fewmoves.__all__ if inspect.isfunction(getattr(fewmoves, name))}
    assert functions == named


@pytest.mark.parametrize("page", PAGES)
def test_every_link_leads_somewhere(page):
    for target, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", PAGES[page]):
        path = (ROOT / page).parent / target if target else ROOT / page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(), re.MULTILINE)
            slugs = [re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings]
            assert anchor in slugs, target


@pytest.mark.parametrize(
    "name", [name for name in fewmoves.__all__ if name not in ("__version__", "Board")]
)
def test_help_explains_every_parameter_and_field(name):
    public = getattr(fewmoves, name)
    text = inspect.getdoc(public)
    if inspect.isfunction(public):
        assert "Args:" in text or not inspect.signature(public).parameters
        words = [] if "keywords are those of" in text else inspect.signature(public).parameters
    else:
        fields = vars(public).get("__annotations__", {})
        words = [field for field in fields if not field.startswith("_")]
    is_referred = {"memory_limit_mb", "state_limit", "time_limit_s"} if "limits" in text else set()
    assert [word for word in words if word not in text and word not in is_referred] == []


def test_every_option_that_the_manual_shows_exists():
    helps = {name: run(name, "--help").stdout for name in COMMANDS}
    for text in PAGES.values():
        for name, rest in re.findall(r"fewmoves (\w+) ([^`|&#\n]*)", text):
            if name in COMMANDS:
                assert [f for f in re.findall(r"--[a-z-]+", rest) if f not in helps[name]] == []
    shown = set(re.findall(r"--[a-z][a-z-]+", PAGES["docs/commands.md"]))
    assert shown <= set(re.findall(r"--[a-z-]+", "".join(helps.values())))


@pytest.mark.parametrize(("words", "status", "keys"), CALLS, ids=[call[0] for call in CALLS])
def test_commands_have_their_statuses_and_keys(folder, words, status, keys):
    done = run(*words.split(), "--json")
    assert done.returncode == status, done.stderr
    assert set(keys.split()) <= json.loads(done.stdout or "{}").keys()


def test_exceptions_have_their_bases():
    assert issubclass(fewmoves.InputError, ValueError)
    assert issubclass(fewmoves.OutputError, fewmoves.InputError)
    assert issubclass(fewmoves.InternalError, RuntimeError)
    assert issubclass(fewmoves.Interrupted, KeyboardInterrupt)
