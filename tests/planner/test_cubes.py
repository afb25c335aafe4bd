"""SAT on several jobs, and the certificates that it makes."""

import json
import time
import zipfile
from contextlib import suppress

import dratify
import psutil
import pytest
from helpers import run_json, run_solvers

import fewmoves
from fewmoves.cards.problem import Problem
from fewmoves.certificates import drat_6
from fewmoves.certificates.claim import Claim
from fewmoves.encode.games import families_of
from fewmoves.planner.engines.sat.messages import Job

BOARD = fewmoves.deal(8, ranks=5, columns=4, cells=3)
OPTIMUM = fewmoves.solve(BOARD).upper_bound


@pytest.fixture(scope="module")
def certificate(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cubes")
    job = Job("sat", Problem(BOARD), threads=3, proof_path=folder / "log")
    bound = run_solvers(job).lower
    drat_6.write(folder / "file", Claim(job.problem, bound.moves, None), bound.proof)
    return folder / "file"


def solvers_of(path):
    with zipfile.ZipFile(path) as archive:
        return json.loads(archive.read("solvers.json"))


def check_with(certificate, folder, first_steps=b"", **changes):
    with zipfile.ZipFile(certificate) as old, zipfile.ZipFile(folder / "bad", "w") as new:
        new.writestr("certificate.json", old.read("certificate.json"))
        new.writestr("solvers.json", json.dumps(solvers_of(certificate) | changes))
        new.writestr("proof.drat", first_steps + old.read("proof.drat"))
    return fewmoves.check_certificate(folder / "bad", jobs=2)


@pytest.mark.parametrize("jobs", [1, 2, 5])
def test_a_proof_in_parts_checks_on_any_number_of_jobs(certificate, jobs):
    assert [bool(cubes) for cubes in solvers_of(certificate)["cubes"]] == [True] * 3
    record, status = run_json("check", certificate, "--jobs", jobs)
    assert (record["valid"], record["lower_bound"], status) == (True, OPTIMUM, 0)


def test_a_certificate_names_the_families_of_its_formula(tmp_path):
    without = frozenset({"guards", "lazy_moves"})
    job = Job("sat", Problem(BOARD), proof_path=tmp_path / "log", without=without)
    bound = run_solvers(job).lower
    drat_6.write(tmp_path / "file", Claim(job.problem, bound.moves, None), bound.proof)
    with zipfile.ZipFile(tmp_path / "file") as archive:
        families = json.loads(archive.read("certificate.json"))["families"]
    assert set(families) == set(families_of(job.problem)) - without
    assert fewmoves.check_certificate(tmp_path / "file").lower_bound == OPTIMUM


def test_any_missing_cube_is_noticed(certificate, tmp_path):
    for solver in range(3):
        for index in (0, -1):
            cubes = solvers_of(certificate)["cubes"]
            del cubes[solver][index]
            reason = check_with(certificate, tmp_path, cubes=cubes).reason
            assert reason == "the cubes do not cover every plan"


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"cubes": [[], [], []]}, "do not cover"),
        ({"cubes": [[[]]]}, "by a listed solver"),
        ({"cubes": [[[]]] * 300}, "of at most 256"),
        ({"cubes": [[[0]], [], []]}, "names no variable"),
        ({"cubes": [[[2**32 + 2], [-2]], [], []]}, "names no variable"),
        ({"cubes": [[[2.5]], [], []]}, "whole numbers"),
        ({"cubes": [2]}, "damaged"),
        ({"turns": [[0, 5]]}, "do not add up"),
    ],
)
def test_bad_cubes_and_turns_are_refused(certificate, tmp_path, changes, reason):
    assert reason in check_with(certificate, tmp_path, **changes).reason


def test_a_cube_that_is_not_refuted_is_noticed(certificate, tmp_path):
    with zipfile.ZipFile(certificate) as old, zipfile.ZipFile(tmp_path / "bad", "w") as new:
        new.writestr("certificate.json", old.read("certificate.json"))
        new.writestr("solvers.json", json.dumps(solvers_of(certificate) | {"turns": []}))
        new.writestr("proof.drat", b"")
    assert "ends before it refutes" in fewmoves.check_certificate(tmp_path / "bad").reason


@pytest.mark.parametrize("turns", [[[3, 2]], [[0, 1], [3, 1]], [[3, 1], [0, 1]], [[-1, 2]]])
def test_a_false_lemma_that_other_solvers_import_is_refused(certificate, tmp_path, turns):
    solvers = solvers_of(certificate)
    changes = {"turns": turns + solvers["turns"], "cubes": [*solvers["cubes"], []]}
    reason = check_with(certificate, tmp_path, b"a\0", **changes).reason
    assert "does not follow" in reason or "by a listed solver" in reason


def test_the_parts_unpack_into_one_proof(certificate, tmp_path):
    formula, proof = (
        path.read_text() for path in fewmoves.unpack_certificate(certificate, tmp_path)
    )
    assert dratify.check_proof(dratify.parse_dimacs(formula), proof, engine="python").ok


def solvers():
    found = []
    for child in psutil.Process().children():
        # One that was just killed may end at any moment.
        with suppress(psutil.NoSuchProcess):
            found += [child] if "sat.workers" in str(child.cmdline()) else []
    return found


@pytest.mark.slow
def test_the_others_finish_the_proof_when_a_worker_dies(tmp_path):
    killed = []

    def kill_one(result):
        if result.lower_bound == 68 and not killed:
            time.sleep(0.5)
            killed.append(solvers()[0])
            killed[0].kill()

    path = tmp_path / "proof"
    result = fewmoves.solve(46, engine="sat", jobs=2, certificate=path, on_progress=kill_one)
    assert (len(killed), result.status, result.upper_bound) == (1, "optimal", 70)
    assert fewmoves.check_certificate(path, jobs=2).status == "optimal"
    assert not solvers()


def test_the_bound_stays_when_every_worker_dies(tmp_path):
    def kill_all(result):
        for solver in solvers() if result.lower_bound == 75 else ():
            solver.kill()

    path = tmp_path / "proof"
    result = fewmoves.bound(1, engine="sat", jobs=2, certificate=path, on_progress=kill_all)
    assert result.stop_reason == "worker_died"
    assert fewmoves.check_certificate(path).lower_bound == result.lower_bound >= 75


@pytest.mark.parametrize("engine", ["sat", "cpsat"])
def test_the_history_has_each_horizons_size_and_cost(engine):
    history = fewmoves.bound(BOARD, engine=engine, jobs=2).history
    horizons = [change for change in history if "horizon_conflicts" in change]
    assert horizons[-1]["lower_bound"] == OPTIMUM
    assert horizons[-1]["horizon_conflicts"] <= horizons[-1]["conflicts"]
    for key in ("variables", "clauses", "horizon_conflicts", "horizon_seconds"):
        assert horizons[-1][key] > 0
