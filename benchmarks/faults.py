"""Readers at work while the installation is killed, cut off and filled up. Linux only.

uv run python -m benchmarks.faults --size scaled --faults 200
"""

import argparse
import sys
import time
from contextlib import nullcontext

from sqlalchemy import func, select

from readtrace.api.app import create_app
from readtrace.jobs.models import Job
from tests.faults.running import Plan, fault_run
from tests.support.s3 import run_s3
from tests.support.stack import SIZES


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", choices=SIZES, required=True)
    parser.add_argument("--faults", type=int, default=200, help="not counting those of single requests")
    parser.add_argument("--readers", type=int, default=Plan.readers)
    parser.add_argument("--seed", type=int, default=Plan.seed)
    given, began = parser.parse_args(), time.monotonic()
    plan = Plan(seed=given.seed, faults=given.faults, readers=given.readers)

    def progress(step):
        print(f"{time.monotonic() - began:4.0f} s  {step}", file=sys.stderr)

    with (
        run_s3() if given.size == "scaled" else nullcontext() as s3,
        fault_run(given.size, plan, app=create_app(None), s3=s3, progress=progress) as result,
        result.installation.db.read() as session,
    ):
        takes = [take for entry in result.ledger for take in entry.takes]
        rows = {
            "**Faults of the installation**": result.faults.total(),
            **dict(sorted(result.faults.items())),
            "**Faults of requests**": result.mishaps.total(),
            **dict(sorted(result.mishaps.items())),
            "**Requests**": result.requests,
            **{f"answered {status}": count for status, count in sorted(result.statuses.items())},
            "**Reads submitted**": sum(entry.is_submitted for entry in result.ledger),
            "with speech": sum(bool(entry.keywords) for entry in result.ledger),
            "**Chunks acknowledged**": sum(len(take.acknowledged) for take in takes),
            "**Jobs**": session.scalar(select(func.count(Job.id))),
            "seals and transcriptions begun again": session.scalar(
                select(func.count()).where(Job.kind.in_(["seal", "transcribe"]), Job.attempt > 1)
            ),
            "**Problems**": len(result.problems),
        }
    print(f"| {given.size}, {given.readers} readers, seed {given.seed} | Count |\n|---|---|")
    print("\n".join(f"| {name} | {count:,} |" for name, count in rows.items()))
    for name, found in result.problems[:50]:
        print(f"{name}: {found}")
    print(f"\n{'FAILED' if result.problems else 'Nothing was lost'}, after {time.monotonic() - began:.0f} s.")
    if result.problems:
        for name, log in result.logs.items():
            print(f"\nThe end of {name}'s log:", *log.splitlines()[-30:], sep="\n", file=sys.stderr)
    return bool(result.problems)


if __name__ == "__main__":
    sys.exit(main())
