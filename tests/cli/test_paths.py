"""No command or function lets an output destroy an input, another output or a store."""

import inspect
import os
import shlex
import shutil
import subprocess
from argparse import ArgumentParser
from importlib import import_module
from itertools import permutations
from pathlib import Path

import pytest
from helpers import COMMAND, ENDGAME, STORED, run

import fewmoves
from fewmoves.cli.commands import COMMANDS

# These lists are the test's own, so that an argument whose role was forgotten fails it.
PLACEHOLDERS = (
    "BOARD",
    "SOLUTION",
    "MOVES",
    "DEALS",
    "MODEL",
    "TABLE",
    "DAMAGED",
    "FILE",
    "FOLDER",
)
WRITTEN = (
    "html",
    "certificate",
    "out",
    "csv",
    "golf",
    "table",
    "plots",
    "unpack",
    "store",
    "folder",
)
READ = {("import", "table"), ("import_table", "table"), ("report", "store")}


def is_written(command, name):
    return (name in WRITTEN or (command.startswith("write_") and name == "path")) and (
        (command, name) not in READ
    )


def arguments_of(command):
    parser = ArgumentParser()
    import_module(f"fewmoves.cli.commands.{COMMANDS[command][0]}").add_arguments(parser)
    return parser._actions


def command_pairs():
    for command in COMMANDS:
        paths = [action.dest for action in arguments_of(command) if action.metavar in PLACEHOLDERS]
        yield from (
            (command, *pair) for pair in permutations(paths, 2) if is_written(command, pair[0])
        )


def function_pairs():
    for name in fewmoves.__all__:
        if inspect.isfunction(function := getattr(fewmoves, name)):
            parameters = inspect.signature(function).parameters.values()
            paths = [each.name for each in parameters if "PathLike" in str(each.annotation)]
            yield from (
                (name, *pair) for pair in permutations(paths, 2) if is_written(name, pair[0])
            )


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture(params=["./file", "link", "hard_link", "file/", "missing/../file"])
def two_names(request, folder):
    """Two names of one file, which must come out of the test as it went in."""
    shutil.copy(STORED / "freecell-6.cert", "file")
    os.symlink("file", "link")
    os.link("file", "hard_link")
    yield request.param, "file"
    assert Path("file").read_bytes() == (STORED / "freecell-6.cert").read_bytes()
    assert sorted(os.listdir()) == ["file", "hard_link", "link"]


@pytest.mark.parametrize(("command", "output", "other"), [*command_pairs()])
def test_no_two_paths_of_a_command_are_one_file(two_names, command, output, other):
    given, words = dict(zip((output, other), two_names, strict=True)), []
    for action in arguments_of(command):
        if action.dest in given or action.required:
            words += [*action.option_strings[:1], given.get(action.dest, "1")]
    done = run(command, *words)
    assert (done.returncode, "name the same file" in done.stderr) == (2, True), done.stderr


@pytest.mark.parametrize(("name", "output", "other"), [*function_pairs()])
def test_no_two_paths_of_a_function_are_one_file(two_names, name, output, other):
    given = {key: Path(path) for key, path in zip((output, other), two_names, strict=True)}
    with pytest.raises(fewmoves.InputError, match="name the same file"):
        getattr(fewmoves, name)(**given)


@pytest.mark.parametrize(
    "words",
    [
        "solve 2 --html new --certificate ./new",
        "report store --csv new --golf new",
        "report store --plots . --csv gaps.png",
        "verify 1-2 {}.sol --csv 2.sol",
        "check members.bin --unpack .",
        "solve 2 --solver=sh\\ 2.sol --html 2.sol",
        "import store-wal --store store",
    ],
)
def test_names_that_are_new_or_implied_clash_too(folder, words):
    shutil.copy(STORED / "store-1.db", "store")
    shutil.copy(STORED / "closed-set-2.cert", "members.bin")
    Path("2.sol").write_text("7a 7b")
    Path("store-wal").touch()
    before = {path: path.read_bytes() for path in folder.iterdir()}
    done = run(*shlex.split(words))
    assert (done.returncode, "name the same file" in done.stderr) == (2, True), done.stderr
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


@pytest.mark.parametrize("name", ["other.db", "other.db-wal"])
def test_no_export_replaces_a_store(folder, name):
    shutil.copy(STORED / "store-2.db", "other.db")
    done = run("report", STORED / "store-1.db", "--csv", name)
    assert (done.returncode, "it holds a store" in done.stderr) == (2, True)
    with pytest.raises(fewmoves.OutputError, match="it holds a store"):
        fewmoves.solve(2, html=name)
    assert Path("other.db").read_bytes() == (STORED / "store-2.db").read_bytes()


def test_a_deals_number_is_no_file(folder):
    assert [run("solve", 2, "--html", 2).returncode for _ in range(2)] == [0, 0]


def in_shell(words):
    command = ["bash", "-c", f'"$@" {words}', "bash", *COMMAND]
    return subprocess.run(command, capture_output=True, text=True)


@pytest.mark.parametrize("words", ["solve - --html board < board", "solve 2 --html board >> board"])
def test_a_redirected_stream_counts_as_its_file(folder, words):
    Path("board").write_text(ENDGAME)
    assert (in_shell(words).returncode, Path("board").read_text()) == (2, ENDGAME)


@pytest.mark.parametrize("ending", ["/dev/stdout >> log", "/dev/fd/7 7>> log"])
def test_an_open_file_is_appended_to(folder, ending):
    Path("log").write_text("earlier\n")
    assert in_shell(f"verify 2 '7a 7b' --csv {ending}").returncode == 1
    assert Path("log").read_text().startswith("earlier\ndeal,")


@pytest.mark.parametrize("mode", [0o600, 0o664, 0o755])
def test_a_file_keeps_its_mode(folder, mode):
    Path("page").touch()
    os.chmod("page", mode)
    fewmoves.solve(2, fast=True, html="page")
    assert (os.stat("page").st_mode & 0o777, os.stat("page").st_size > 0) == (mode, True)
