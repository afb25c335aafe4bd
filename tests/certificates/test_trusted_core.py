"""docs/certificates.md lists the files that a check loads."""

import re
import subprocess
import sys

from helpers import ROOT, STORED

CHECK_AND_LIST = """
import sys, fewmoves
assert all(fewmoves.check_certificate(path).valid for path in sys.argv[1:])
print(*(name for name in sys.modules if name.startswith("fewmoves.")))
"""


def listed_files():
    page = (ROOT / "docs" / "certificates.md").read_text()
    rows = re.findall(r"^\| `([\w/]+/)` \| (`.*) \|$", page, re.MULTILINE)
    return {folder + name for folder, files in rows for name in re.findall(r"`([\w/.]+)`", files)}


def test_a_check_loads_only_the_listed_files():
    certificates = (ROOT / "tests" / "stored").glob("*.cert")
    command = [sys.executable, "-P", "-c", CHECK_AND_LIST, *certificates]
    names = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
    loaded = set()
    for name in names:
        stem = (ROOT / "src" / name.replace(".", "/")).resolve()
        path = stem / "__init__.py" if stem.is_dir() else stem.with_suffix(".py")
        # One line is a docstring alone.
        if path.exists() and path.read_text().count("\n") > 1:
            loaded.add(str(path.relative_to(ROOT.resolve())))
    assert loaded == {name for name in listed_files() if name.endswith(".py")}


def test_the_command_loads_no_solver():
    script = "import sys; from fewmoves.cli.main import run; run(sys.argv[1:]); print(*sys.modules)"
    command = [sys.executable, "-P", "-c", script, "check", STORED / "freecell-3.cert"]
    loaded = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert "Valid" in loaded
    assert re.findall(r"fewmoves\.planner|pysat|ortools", loaded) == []
