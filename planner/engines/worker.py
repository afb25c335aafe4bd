"""The process in which a solver runs. It reads a job and then horizons, and writes reports."""

import os
import pickle
import sys
import threading

from fewmoves.planner.engines.channel import Channel
from fewmoves.planner.engines.process import Job, Report


def main() -> None:
    # Solvers print to standard output, so reports get a private copy of it.
    reports = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    job: Job = pickle.load(sys.stdin.buffer)

    def send(report: Report) -> None:
        pickle.dump(report, reports)
        reports.flush()

    channel = Channel(job, send)
    listener = threading.Thread(target=_listen, args=[channel], daemon=True)
    listener.start()
    try:
        run_solver(job, channel)
    except BaseException:
        sys.excepthook(*sys.exc_info())
        os._exit(1)
    listener.join()


def run_solver(job: Job, channel: Channel) -> None:
    # Each library is slow to load, so only the one that is needed is.
    if job.engine == "cpsat":
        from fewmoves.planner.engines.cpsat import run
    else:
        from fewmoves.planner.engines.sat import run
    run(job, channel)


def _listen(channel: Channel) -> None:
    try:
        while True:
            channel.lower_horizon(pickle.load(sys.stdin.buffer))
    finally:
        # The planner has gone.
        os._exit(0)


if __name__ == "__main__":
    main()
