"""`check --verified` and `check --unpack`: the way from a certificate to the proved checker."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import time
import zipfile

import psutil
import pytest
from helpers import COMMAND, ROOT, STORED, run, run_json

import fewmoves

pytestmark = pytest.mark.peers

LEAN = ROOT / "verify" / "lean"
CHECKER = LEAN / ".lake" / "build" / "bin" / "checker"
CLOSED_SET = STORED / "closed-set-2.cert"
VARIABLE = "FEWMOVES_LEAN_CHECKER"


@pytest.fixture(autouse=True)
def _use_the_checkouts_checker(monkeypatch):
    monkeypatch.delenv(VARIABLE, raising=False)


@pytest.fixture
def stand_in(tmp_path, monkeypatch):
    """Puts a Python program in the checker's place. It first notes its process id in a file."""

    def install(code):
        program, note = tmp_path / "stand-in", tmp_path / "pid"
        first = f"import os, sys, time\nos.symlink(str(os.getpid()), {str(note)!r})"
        program.write_text(f"#!{sys.executable}\n{first}\n{code}\n")
        program.chmod(0o755)
        monkeypatch.setenv(VARIABLE, str(program))
        return note

    return install


def changed(source, path, **fields):
    with zipfile.ZipFile(source) as old, zipfile.ZipFile(path, "w") as new:
        claim = json.loads(old.read("certificate.json"))
        new.writestr("certificate.json", json.dumps(claim | fields))
        new.writestr("members.bin", old.read("members.bin"))
    return path


def test_the_verdict_is_the_other_checkers_and_names_its_checker():
    plain, _ = run_json("check", CLOSED_SET)
    assert (plain["status"], plain["checker"]) == ("optimal", "builtin")
    assert run_json("check", CLOSED_SET, "--verified") == (plain | {"checker": "lean"}, 0)
    assert "proved correct in Lean" in run("check", CLOSED_SET, "--verified").stdout


def test_it_says_that_leans_statement_has_no_autoplay(tmp_path):
    fewmoves.solve(fewmoves.deal(1, ranks=4), autoplay="horne", certificate=tmp_path / "proof")
    assert "no autoplay" in fewmoves.check_certificate(tmp_path / "proof", verified=True).note
    assert "no autoplay" in run("check", tmp_path / "proof", "--verified").stdout
    assert "autoplay" not in run("check", CLOSED_SET, "--verified").stdout


@pytest.mark.parametrize("game", ["freecell", "bakers", "seahaven", "eight-off"])
def test_a_position_in_the_middle_of_a_game_passes(tmp_path, game):
    board, path = fewmoves.deal(2, game=game), tmp_path / "proof"
    moves = fewmoves.solve(board, engine="search").moves
    for done, move in enumerate(moves, 1):
        board = board.play(move)
        if done % 16 == 0 or done == len(moves):
            fewmoves.solve(board, engine="search", certificate=path)
            outcome = fewmoves.check_certificate(path, verified=True)
            assert (outcome.status, outcome.lower_bound) == ("optimal", len(moves) - done)


def test_a_false_claim_is_not_valid(tmp_path):
    bound = fewmoves.check_certificate(CLOSED_SET).lower_bound
    for fields, reason in [
        ({"lower_bound": bound + 1, "moves": None}, "neither the set nor the bound covers"),
        ({"lower_bound": None, "moves": None}, "neither the set nor the bound covers"),
        ({"moves": ["1F"]}, "the plan fails"),
    ]:
        path = changed(CLOSED_SET, tmp_path / "false", **fields)
        record, status = run_json("check", path, "--verified")
        assert (record["valid"], record["checker"], status) == (False, "lean", 1)
        assert reason in record["reason"]


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("freecell-3", "closed sets only, not DRAT proofs"),
        ("constrained-3", "does not take side constraints"),
        ("spider-1", "does not take spider"),
    ],
)
def test_other_certificates_are_refused_without_a_verdict(name, reason):
    done = run("check", STORED / f"{name}.cert", "--verified")
    assert (done.returncode, done.stdout) == (2, "")
    assert reason in done.stderr


def test_a_missing_checker_is_an_error_that_says_how_to_build_it(tmp_path, monkeypatch):
    monkeypatch.setenv(VARIABLE, str(tmp_path / "absent"))
    with pytest.raises(fewmoves.InputError, match=r"absent.*`sh \S*lean/build\.sh`.*`make lean`"):
        fewmoves.check_certificate(CLOSED_SET, verified=True)


@pytest.mark.parametrize(
    "code", ["pass", "print('Valid: there is no solution.')", "sys.exit(1)", "os.abort()"]
)
def test_a_program_that_does_not_print_the_claim_gives_no_verdict(stand_in, code):
    stand_in(code)
    with pytest.raises(fewmoves.InputError, match="gave no verdict"):
        fewmoves.check_certificate(CLOSED_SET, verified=True)


@pytest.mark.parametrize(
    ("code", "limits", "reason"),
    [
        ("time.sleep(999)", {"time_limit_s": 0.5}, "time_limit"),
        ("held = b'x' * 2**27; time.sleep(999)", {"memory_limit_mb": 120}, "memory_limit"),
        ("sys.exit('INTERNAL PANIC: out of memory')", {}, "memory_limit"),
    ],
)
def test_a_limit_means_unknown_and_ends_the_program(stand_in, code, limits, reason):
    stand_in(code)
    before = psutil.Process().children()
    outcome = fewmoves.check_certificate(CLOSED_SET, verified=True, **limits)
    assert (outcome.valid, outcome.stop_reason, outcome.checker) == (False, reason, "lean")
    assert psutil.Process().children() == before


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_the_checker_ends_with_its_caller(stand_in, tmp_path, number):
    """The real checker is given a pipe to read that nothing is written to, so it cannot finish."""
    os.mkfifo(tmp_path / "pipe")
    start = [str(CHECKER), str(tmp_path / "pipe")]
    note = stand_in(f"os.execv({start[0]!r}, [*{start}, *sys.argv[2:]])")
    with subprocess.Popen([*COMMAND, "check", CLOSED_SET, "--verified"]) as caller:
        while not note.is_symlink():
            assert caller.poll() is None
            time.sleep(0.01)
        checker = psutil.Process(int(os.readlink(note)))
        while checker.name() != CHECKER.name:
            time.sleep(0.01)
        caller.send_signal(number)
    _, alive = psutil.wait_procs([checker], timeout=5)
    assert [process.status() for process in alive] in ([], [psutil.STATUS_ZOMBIE])


def test_unpacking_writes_all_that_a_referee_needs(tmp_path):
    claim, members, note, *_ = fewmoves.unpack_certificate(CLOSED_SET, tmp_path)
    copies = {path.relative_to(tmp_path / "lean") for path in tmp_path.glob("lean/**/*")}
    originals = {path.relative_to(LEAN) for path in LEAN.glob("**/*")}
    assert copies == {path for path in originals if not path.parts[0].startswith(".")}
    # With the checkout's build beside them, Lake need only confirm that the sources are the same.
    shutil.copytree(LEAN / ".lake", tmp_path / "lean" / ".lake")
    script = "\n".join(re.findall(r"^ +\$ (.*)", note.read_text(), re.MULTILINE))
    done = subprocess.run(["sh", "-ec", script], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert done.stdout.count("Valid: every solution has at least") == 2
    assert done.stdout.count("Valid: the plan wins") == 1
    assert (claim.name, members.name) == ("claim.txt", "members.bin")
