"""Batches on a real scheduler with two worker processes, and the store behind them."""

import errno
import json
import os
import re
import resource
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
from concurrent.futures import Future
from contextlib import closing, suppress
from dataclasses import replace
from functools import partial
from itertools import count, permutations

import psutil
import pytest
from helpers import COMMAND, STORED, accept_ctrl_c, racing_clock, run, run_json
from known import OPTIMA
from matplotlib.figure import Figure

import fewmoves
from fewmoves.batch import plots, runner
from fewmoves.batch.records import IMPORTED, Record, Variant
from fewmoves.batch.runner import Batch
from fewmoves.batch.store import Store
from fewmoves.batch.tasks import BatchRequest, Chunk, DealTask, solve_chunk
from fewmoves.cards.rules import make_rules
from fewmoves.formats.deal_lists import read_deal_list
from fewmoves.limits import Limits
from fewmoves.planner.strategy import Strategy
from fewmoves.stopping import StopToken

# In Baker's Game deals are quick, and both wins and losses common.
DEALS, OPTIONS = "1-300", ["--game", "bakers", "--jobs", "2"]
FREECELL = Variant(make_rules())


def stored(path):
    if not path.exists():
        return {}
    with closing(sqlite3.connect(path, timeout=60)) as database:
        assert database.execute("PRAGMA integrity_check").fetchone() == ("ok",)
        if not database.execute("PRAGMA user_version").fetchone()[0]:
            return {}
        return {
            row[0]: row[1:] for row in database.execute("SELECT deal, status, length FROM results")
        }


@pytest.fixture(scope="module")
def undisturbed():
    results = {n: fewmoves.solve(fewmoves.deal(n, game="bakers")) for n in range(1, 301)}
    return {number: (result.status, result.upper_bound) for number, result in results.items()}


def start(path, deals=DEALS, options=OPTIONS):
    command = [*COMMAND, "batch", deals, "--store", str(path), "--json", *options]
    return psutil.Popen(
        command,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        env=os.environ | {"TMPDIR": str(path.parent)},
        start_new_session=True,
        preexec_fn=accept_ctrl_c,
    )


def wait_for(condition):
    for _ in range(3000):
        if value := condition():
            return value
        time.sleep(0.02)
    pytest.fail("waited in vain")


def workers_of(process):
    workers = []
    for child in process.children(recursive=True):
        with suppress(psutil.Error):
            if "spawn_main" in " ".join(child.cmdline()):
                workers.append(child)
    return workers


def is_gone(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


@pytest.mark.slow
@pytest.mark.parametrize(
    "disturbance", ["kill a worker", "kill the client", "ctrl-c", "sigterm", "sighup", "a rival"]
)
def test_a_disturbed_batch_loses_nothing(tmp_path, undisturbed, disturbance):
    path = tmp_path / "store"
    process = start(path)
    rival = start(path) if disturbance == "a rival" else None
    before = wait_for(lambda: stored(path))
    workers = workers_of(process)
    if disturbance == "kill a worker":
        workers[0].kill()
    elif disturbance == "kill the client":
        process.kill()
    elif disturbance == "ctrl-c":
        os.killpg(process.pid, signal.SIGINT)
    elif disturbance == "sigterm":
        os.killpg(process.pid, signal.SIGTERM)
    elif disturbance == "sighup":
        os.killpg(process.pid, signal.SIGHUP)
    for batch in filter(None, [process, rival]):
        errors = batch.communicate()[1]
        statuses = {"kill the client": -9, "ctrl-c": 130, "sigterm": 143, "sighup": 129}
        assert batch.returncode == statuses.get(disturbance, 0), errors
        assert "Traceback" not in errors or disturbance == "kill the client"
    wait_for(lambda: all(map(is_gone, workers)))
    assert before.items() <= stored(path).items()
    assert list(tmp_path.iterdir()) == [path] or disturbance == "kill the client"
    record, _ = run_json("batch", DEALS, "--store", path, *OPTIONS)
    assert record["skipped"] >= len(before)
    assert stored(path) == undisturbed


@pytest.mark.slow
def test_a_full_disk_loses_nothing(tmp_path, undisturbed):
    path = tmp_path / "store"

    def fill_up_soon():
        resource.setrlimit(resource.RLIMIT_FSIZE, (28_000, 28_000))

    done = run("batch", DEALS, "--store", path, *OPTIONS, preexec_fn=fill_up_soon)
    assert done.returncode == 2
    assert "results stored so far are unchanged" in done.stderr
    assert {}.items() < stored(path).items() < undisturbed.items()
    run("batch", DEALS, "--store", path, *OPTIONS)
    assert stored(path) == undisturbed


@pytest.mark.slow
def test_a_deal_that_keeps_killing_its_worker_is_recorded(tmp_path):
    path = tmp_path / "store"
    process = start(path, "1", ["--engine", "sat"])

    def kill_busy_workers():
        for worker in workers_of(process):
            with suppress(psutil.Error):
                if worker.children():
                    worker.kill()
        return process.poll() is not None

    wait_for(kill_busy_workers)
    record = json.loads(process.communicate()[0])
    assert (record["unknown"], record["causes"]) == (1, {"worker_died": 1})


@pytest.mark.slow
def test_joining_a_cluster(tmp_path, undisturbed):
    """Whose workers come late, are unfit or die, and whose scheduler then dies too."""
    address_file, path, members = tmp_path / "scheduler.json", tmp_path / "store", []
    (tmp_path / "__init__.py").write_text("")

    def join(*words, pretending=None):
        shared = ["--host", "127.0.0.1", "--scheduler-file", address_file, "--no-dashboard"]
        shared += ["--dashboard-address", "127.0.0.1:0"]
        lines = [
            "import sys, runpy, types",
            pretending,
            "runpy.run_module('dask', None, '__main__')",
        ]
        program = "; ".join(filter(None, lines))
        command = [sys.executable, "-P", "-c", program, *words, *shared]
        members.append(subprocess.Popen(command, stderr=subprocess.DEVNULL, env=environment))
        return members[-1]

    environment = os.environ | {"TMPDIR": str(tmp_path)}
    worker = ["worker", "--nthreads", "1", "--no-nanny"]
    other = f"types.SimpleNamespace(origin={str(tmp_path / '__init__.py')!r})"
    try:
        scheduler = join("scheduler", "--port", "0")
        wait_for(lambda: address_file.exists() and address_file.read_text().endswith("}"))
        address = json.loads(address_file.read_text())["address"]
        members.append(
            batch := start(path, "1-100000", ["--game", "bakers", "--scheduler", address])
        )
        assert "waiting for a worker" in batch.stderr.readline()
        join(*worker, pretending="sys.modules['fewmoves'] = None")
        assert "has no fewmoves, so it gets no work" in batch.stderr.readline()
        join(
            *worker, pretending=f"sys.modules['fewmoves'] = types.SimpleNamespace(__spec__={other})"
        )
        assert re.search(r"worker tcp://\S+ has fewmoves .*, and not", batch.stderr.readline())
        first = join(*worker)
        wait_for(lambda: stored(path))
        first.kill()
        join(*worker)
        wait_for(lambda: undisturbed.items() <= stored(path).items())
        scheduler.kill()
        output, errors = batch.communicate()
    finally:
        for member in members:
            with suppress(psutil.Error):
                member.kill()
            member.wait()
    assert (batch.returncode, "the scheduler has gone" in errors) == (2, True), errors
    assert json.loads(output)["deals"] == len(stored(path))


def test_reruns_reports_and_the_table(tmp_path):
    path, table = tmp_path / "store", tmp_path / "table.tsv.xz"
    batch = ["batch", "2,10,146692", "--store", path, "--state-limit"]
    first, _ = run_json(*batch, 50_000)
    assert (first["optimal"], first["solved"], first["causes"]) == (1, 1, {"state_limit": 1})
    assert run_json(*batch, 50_000)[0]["skipped"] == 3
    assert run_json(*batch, 5_000_000)[0]["skipped"] == 2
    exports = ["--table", table, "--csv", tmp_path / "all.csv", "--golf", tmp_path / "golf"]
    report, _ = run_json("report", path, *exports, "--plots", tmp_path)
    assert (report["deals"], report["optimal"], report["unsolvable"]) == (3, 2, 1)
    assert report["total_moves"] == report["total_lower_bound"] == OPTIMA[2] + OPTIMA[10]
    assert report["win_rate_interval"] == pytest.approx([0.2077, 0.9385], abs=1e-4)
    assert len(list(tmp_path.glob("*.png"))) == 4
    assert run_json("verify", tmp_path / "golf")[0]["won"] == 2
    for source in (table, tmp_path / "all.csv"):
        run("import", source, "--store", tmp_path / "copy")
        assert stored(tmp_path / "copy") == stored(path)
    assert run_json("report", tmp_path / "copy")[0]["imported"] == 3
    assert run("report", path, "--csv", path).returncode == 2


def table_of(folder, *rows, header="deal\tstatus\tlower_bound\tlength\tmoves\taudited"):
    lines = [header, *("\t".join(map(str, row)) for row in rows)]
    (folder / "table").write_text("\n".join(lines) + "\n")
    return folder / "table"


@pytest.mark.parametrize("flag", ["--reprove", "--audit"])
def test_false_claims_of_a_table_give_way(tmp_path, flag):
    best = fewmoves.solve(6).moves
    filled = next(index for index, move in enumerate(best, 1) if move[1] == "A")
    long = [*best[:filled], "AD", "DA", *best[filled:]]
    rows = [
        (6, "optimal", len(long), len(long), " ".join(long), "yes"),
        (2, "unsolvable", "", "", "", "yes"),
        (3, "unknown", 500, "", "", "no"),
        (146692, "unsolvable", "", "", "", "yes"),
    ]
    path = tmp_path / "store"
    fewmoves.import_table(table_of(tmp_path, *rows), path)
    text = run("report", path).stdout
    assert "Proved here: none" in text
    assert "not proved here: 1 optimal, 2 unsolvable, 1 unknown" in text
    claims = fewmoves.report(path).to_dict()
    assert (claims["audited"], claims["audit_claimed"]) == (0, 3)
    record, _ = run_json("batch", "2,3,6,146692", "--store", path, "--jobs", 1, flag)
    assert (record["imported"], record["audited"]) == (0, 4 if flag == "--audit" else 0)
    truth = {number: ("optimal", OPTIMA[number]) for number in (2, 3, 6)}
    assert stored(path) == truth | {146692: ("unsolvable", None)}


def test_a_table_as_pandas_saves_it(tmp_path):
    row = (0, "2.0", "optimal", "75.0", "75.0", " ".join(fewmoves.solve(2).moves))
    lost = (1, 11982, "unsolvable", "NaN", "", "nan")
    table = table_of(tmp_path, row, lost, row, header="\tdeal\tstatus\tlower_bound\tlength\tmoves")
    totals = fewmoves.import_table(table, tmp_path / "store")
    assert (totals.deals, totals.total_moves, totals.audit_claimed) == (2, 75, 0)
    assert totals.to_dict() == fewmoves.report(tmp_path / "store").to_dict()


def changed_store(tmp_path, change):
    path = shutil.copy(STORED / "store-1.db", tmp_path)
    with closing(sqlite3.connect(path)) as database, database:
        database.execute(f"UPDATE results SET {change} WHERE deal = 2")
    return path


def test_a_proof_of_ours_that_the_auditor_refutes_is_an_internal_error(tmp_path):
    path = changed_store(tmp_path, "status = 'unsolvable', length = NULL, moves = NULL")
    done = run("batch", 2, "--store", path, "--audit")
    assert done.returncode == 70
    assert "the audit refutes the bound of deal 2" in done.stderr


@pytest.mark.parametrize("change", ["cause = char(27) || '[2K'", "moves = '=1+1'", "rules = '['"])
def test_a_tampered_store_is_refused(tmp_path, change):
    with pytest.raises(fewmoves.InputError, match="is damaged"):
        fewmoves.report(changed_store(tmp_path, change))


def test_a_table_with_a_bad_plan_is_refused(tmp_path):
    (tmp_path / "table").write_text(
        "deal\tstatus\tlower_bound\tlength\tmoves\n1\toptimal\t1\t1\t12\n"
    )
    done = run("import", tmp_path / "table", "--store", tmp_path / "store")
    assert "line 2: deal 1: move 1: 6S cannot go on 9C" in done.stderr
    assert not (tmp_path / "store").exists()


def test_results_are_verified_and_only_improve(tmp_path):
    moves = " ".join(fewmoves.solve(2).moves)
    with Store(tmp_path / "store", may_create=True) as store:
        with pytest.raises(fewmoves.InternalError):
            store.save(FREECELL, [Record(3, "solved", 60, 75, moves)])
        store.save(FREECELL, [Record(2, "unknown", 99, None, None, IMPORTED)])
        store.save(FREECELL, [Record(2, "solved", 70, 75, moves, "search")])
        store.save(FREECELL, [Record(2, "unknown", 68, None, None, "lattice")])
        [record] = store.records(FREECELL)
    assert (record.status, record.lower_bound, record.moves) == ("solved", 70, moves)


@pytest.mark.parametrize("kind", ["text", "another database", "newer"])
def test_other_files_are_refused_and_left_untouched(tmp_path, kind):
    path = tmp_path / "file"
    if kind == "text":
        path.write_text("notes\n" * 50)
    else:
        if kind == "newer":
            shutil.copy(STORED / "store-1.db", path)
        with closing(sqlite3.connect(path)) as database:
            database.execute("PRAGMA user_version = 5")
    content = path.read_bytes()
    for command in (["batch", 2, "--store", path], ["report", path]):
        done = run(*command)
        assert done.returncode == 2
        assert "left untouched" in done.stderr
    assert path.read_bytes() == content


def test_deal_lists(tmp_path):
    rules = make_rules()
    assert list(read_deal_list("5,1-3,2-4,pysol40000", rules)) == [1, 2, 3, 4, 5, "pysol40000"]
    assert len(read_deal_list("1-8589934591", rules)) == 2**33 - 1
    deck = fewmoves.format_board(fewmoves.deal(9), "golf").strip()
    (tmp_path / "decks").write_text(f"My decks\n{deck.lower()}\n\n17\n")
    assert list(read_deal_list(str(tmp_path / "decks"), rules)) == [deck, 17]
    for text in ("9-3", "0-5", "missing"):
        with pytest.raises(fewmoves.InputError):
            read_deal_list(text, rules)


@pytest.mark.slow
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_keeps_the_work_in_progress(tmp_path, number):
    path = tmp_path / "store"
    process = start(path, "20426", ["--jobs", "1"])

    def is_searching():
        # The worker's memory passes this only once the search is well under way.
        return any(worker.memory_info().rss > 300 << 20 for worker in workers_of(process))

    wait_for(is_searching)
    os.killpg(process.pid, number)
    record = json.loads(process.communicate()[0])
    assert (process.returncode, record["causes"]) == (128 + number, {"interrupted": 1})
    [row] = fewmoves.report(path).extremes("longest")
    assert fewmoves.explain_bound(20426).bound < row.lower_bound < row.length


def request(strategy, limits, rules=FREECELL.rules, reprove=False):
    return BatchRequest("cards", "none", None, strategy, limits, rules, reprove)


@pytest.mark.parametrize(
    "rules",
    [{}, {"cells": 1}, {"ranks": 3}, {"ranks": 1, "aces_home": 4}, {"game": "good-measure"}],
    ids=str,
)
@pytest.mark.parametrize("limits", [Limits(state_limit=6000), Limits(state_limit=60), Limits(1e-9)])
@pytest.mark.parametrize("metric", ["cards", "runs"])
def test_a_quick_win_gives_the_row_that_a_whole_run_would(rules, limits, metric):
    def rows(tries_quickly):
        settings = request(Strategy("verdict"), limits, make_rules(**rules))
        settings = replace(settings, metric=metric, limits=replace(limits, memory_limit_mb=500))
        assert settings.takes_any_win
        vars(settings)["takes_any_win"] = tries_quickly
        for row in solve_chunk(Chunk("", settings, [*map(DealTask, range(1, 9))], 1)).records:
            assert row.fault(settings.variant) is None
            bounds = [change[1:] for change in json.loads(row.history)]
            yield replace(row, cpu_seconds=0, proof_seconds=bool(row.proof_seconds), history=bounds)

    assert [*rows(True)] == [*rows(False)]


def test_a_small_batch_is_decided_without_workers(tmp_path, monkeypatch):
    monkeypatch.setattr(runner, "_BEFORE_WORKERS_S", 600)
    monkeypatch.setattr("fewmoves.batch.cluster.connect", None)

    def interrupt_once(totals):
        if totals.deals == 1:
            raise KeyboardInterrupt

    batch = partial(fewmoves.run_batch, "1-40", tmp_path / "store", decide=True, cells=1, ranks=7)
    with pytest.raises(fewmoves.Interrupted):
        batch(on_progress=interrupt_once)
    totals = batch()
    assert (totals.deals, totals.skipped) == (40, 1)
    results = {n: fewmoves.decide(fewmoves.deal(n, cells=1, ranks=7)) for n in range(1, 41)}
    assert stored(tmp_path / "store") == {n: (r.status, r.upper_bound) for n, r in results.items()}


@pytest.mark.slow
def test_the_workers_take_over_a_deal_that_outlasts_the_wait_for_them(tmp_path, monkeypatch):
    asked = count()
    monkeypatch.setattr(runner._Deadline, "is_set", lambda _: next(asked) > 4)
    totals = fewmoves.run_batch("11982,11983", tmp_path / "store", decide=True, jobs=1)
    assert (totals.deals, totals.wins, totals.counts["unsolvable"]) == (2, 1, 1)
    with Store(tmp_path / "store") as store:
        assert store.get(FREECELL, 11982).states == fewmoves.decide(11982).states


def test_cpu_time_includes_the_solvers_processes():
    settings = request(Strategy(engine="sat"), Limits())
    before = time.process_time()
    [record] = solve_chunk(Chunk("", settings, [DealTask(17)], 1)).records
    assert record.cpu_seconds > time.process_time() - before + 0.05


@pytest.mark.parametrize(
    ("known", "option"),
    [(None, "audit"), ("settled", "audit"), ("imported", "audit"), ("imported", "reprove")],
)
def test_a_rerun_skips_what_the_same_limit_has_stopped(known, option):
    def settings(seconds):
        strategy = Strategy(audit=option == "audit")
        return request(strategy, Limits(seconds), reprove=option == "reprove")

    record = None
    if known:
        moves, prover = fewmoves.published(1).moves, IMPORTED if known == "imported" else "search"
        record = Record(1, "optimal", 87, 87, " ".join(moves), prover)
    with racing_clock():
        [tried] = solve_chunk(Chunk("", settings(1), [DealTask(1, record)], 1)).records
    record = record.improved_by(tried) if record else tried
    assert (settings(1).can_improve(record), settings(2).can_improve(record)) == (False, True)


def work(record, goal, limits=None):
    """Returns the record of deal 2 as a batch with this goal would leave it."""
    settings = request(Strategy(goal), limits or Limits(), make_rules(cells=2))
    [tried] = solve_chunk(Chunk("", settings, [DealTask(2, record)], 1)).records
    return record.improved_by(tried) if record and tried else record or tried


@pytest.mark.parametrize("goals", [*permutations(["verdict", "good_plan", "optimum"], 2)])
@pytest.mark.parametrize("first_limits", [Limits(), Limits(state_limit=4000)])
def test_an_earlier_mode_does_not_spoil_a_later_one(goals, first_limits):
    first, second = goals
    record = work(work(None, first, first_limits), second)
    assert record.length <= work(None, second).length
    assert work(record, second) is record


def test_a_limit_skips_only_the_mode_that_it_stopped():
    limits = Limits(state_limit=10)
    stopped = work(None, "good_plan", limits)
    assert work(stopped, "good_plan", limits) is stopped
    assert work(stopped, "optimum", limits) is not stopped


def test_an_undecided_deal_does_not_count_as_audited():
    record = Record(1, "unknown", 74, None, None, "lattice", "memory_limit", audited="here")
    assert fewmoves.Totals(FREECELL, [record]).audited == 0


def test_the_plot_does_not_pile_a_turns_progress_up_at_its_end():
    axes = Figure().add_subplot()
    plots._draw_bounds(axes, [[(0.005, -12, 7), (0.055, -5, 2), (0.105, 0, 0)]])
    for line in axes.get_lines():
        times = list(line.get_path().vertices[:, 0])
        assert times == sorted(set(times))


IN_A_POOL = """
import multiprocessing, fewmoves

def work(deal):
    return fewmoves.run_batch([deal], "store", jobs=1).deals

if __name__ == "__main__":
    work(2)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.map(work, [3]) == [1]
"""


@pytest.mark.slow
def test_a_batch_runs_in_a_forked_pool(tmp_path):
    (tmp_path / "script.py").write_text(IN_A_POOL)
    command = [sys.executable, "script.py"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=300)
    assert (done.returncode, "Traceback" in done.stderr) == (0, False), done.stderr
    assert list(stored(tmp_path / "store")) == [2, 3]


def test_a_workers_own_error_is_not_blamed_on_the_scheduler(tmp_path):
    failed = Future()
    failed.set_exception(OSError(errno.ENOSPC, "No space left on device"))
    with Store(tmp_path / "store", may_create=True) as store:
        settings = request(Strategy(), Limits())
        batch = Batch(read_deal_list("1", FREECELL.rules), store, settings, StopToken())
        with pytest.raises(fewmoves.OutputError, match=r"a worker failed.*No space left"):
            batch._collect([DealTask(1)], failed)
