"""Run `profkit merge` on a Spark cluster, as a tree of partial merges. See docs/reference/spark.md.

Everything about profiles is left to profkit: each step gets the user's arguments unread. Steps
hand on files in a shared directory. A step replaces the one file that is its own, whole, so running
it twice changes nothing.
"""

import argparse
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from pyspark import SparkConf, SparkContext


@dataclass(frozen=True)
class Job:
    profkit: str
    arguments: Sequence[str]
    partitions: int
    fan_in: int
    scratch: Path
    directory: Path

    def run(self, step: Sequence[str], out: int | None = None, messages: int | None = None) -> int:
        command = [self.profkit, "merge", *step, *self.arguments]
        return subprocess.call(command, cwd=self.directory, stdout=out, stderr=messages)


class StepFailed(Exception):
    """The cause has been printed. The argument is the exit status."""


class TaskTrouble(Exception):
    """An executor could not run profkit to its end."""


@contextmanager
def work_directory(scratch: Path) -> Iterator[Path]:
    # profkit ignores this prefix in input directories, should a killed job leave one behind.
    work = Path(tempfile.mkdtemp(prefix=".profkit-tmp-", dir=scratch)).absolute()
    try:
        yield work
    finally:
        # Under another name, tasks that outlive the job can add nothing to it.
        shutil.rmtree(work.rename(f"{work}-done"), ignore_errors=True)


def run_task(job: Job, step: Sequence[str], work: Path) -> tuple[int, str]:
    """On an executor. Returns profkit's exit status, and a file that holds its messages."""
    try:
        with tempfile.NamedTemporaryFile(dir=work, prefix="messages-", delete=False) as messages:
            status = job.run(step, subprocess.DEVNULL, messages.fileno())
        if status >= 0:
            return status, messages.name
        cause = f"profkit was ended by signal {-status}"
    except OSError as error:
        cause = f"{error}; each executor needs profkit and the shared directories"
    # No verdict on the inputs, so let Spark try again.
    raise TaskTrouble(f"on {socket.gethostname()}: {cause}")


def run_level(spark: SparkContext, job: Job, steps: list[list[str]], work: Path) -> None:
    threads = ["--step-threads", spark.getConf().get("spark.task.cpus", "1")]
    tasks = spark.parallelize(steps, len(steps))
    try:
        outcomes = tasks.map(lambda step: run_task(job, threads + step, work)).collect()
    except Exception as error:
        # Only its text comes back, within pages of Java's and Python's stacks.
        trouble = re.search(r"TaskTrouble: (.*)", str(error))
        if not trouble:
            raise
        print(f"merge.py: a task failed each time, last {trouble[1]}", file=sys.stderr)
        raise StepFailed(1) from None
    failures = [(status, messages) for status, messages in outcomes if status]
    for _, path in failures[:1] or outcomes:
        with open(path, "rb") as messages:
            shutil.copyfileobj(messages, sys.stderr.buffer)
    sys.stderr.flush()
    if failures:
        raise StepFailed(failures[0][0])


def join(partials: Sequence[str]) -> list[str]:
    return [f"--join={partial}" for partial in partials]


def reduce(spark: SparkContext, job: Job, lists: int, work: Path) -> list[str]:
    """Returns at most `fan_in` partial merges that together hold each input once."""
    sources = [[f"--part={work}/{i}"] for i in range(lists)]
    while True:
        # Each level is narrower than the last, so its width tells it apart.
        partials = [f"{work}/{i}-of-{len(sources)}" for i in range(len(sources))]
        steps = [[*s, f"--part-output={p}"] for s, p in zip(sources, partials, strict=True)]
        run_level(spark, job, steps, work)
        if len(partials) <= job.fan_in:
            return partials
        sources = [join(partials[i : i + job.fan_in]) for i in range(0, len(partials), job.fan_in)]


def merge(spark: SparkContext, job: Job) -> int:
    """Returns profkit's exit status."""
    with work_directory(job.scratch) as work:
        status = job.run([f"--split={work}", f"--parts={job.partitions}"], subprocess.DEVNULL)
        if status:
            return status
        lists = len(os.listdir(work))
        try:
            return job.run(join(reduce(spark, job, lists, work)) if lists else [])
        except StepFailed as failure:
            return int(failure.args[0])


def parse(argv: Sequence[str]) -> Job:
    parser = argparse.ArgumentParser(
        usage="%(prog)s [OPTION...] -- ARGUMENT...",
        description="Run `profkit merge ARGUMENT...` on a Spark cluster.",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("--partitions", type=int, default=64, metavar="N", help="tasks that read inputs (64)")
    add("--fan-in", type=int, default=8, metavar="N", help="partial merges joined at once (8)")
    add("--scratch", type=Path, default=".", metavar="DIR", help="shared, for partial merges (.)")
    add("--profkit", default="profkit", metavar="PATH", help="the program, on every machine")
    cut = argv.index("--") if "--" in argv else len(argv)
    options = parser.parse_args(argv[:cut])
    if not argv[cut + 1 :]:
        parser.error("give the arguments of profkit merge after --")
    if options.partitions < 1 or options.fan_in < 2:
        parser.error("--partitions must be at least 1, and --fan-in at least 2")
    return Job(arguments=argv[cut + 1 :], directory=Path.cwd(), **vars(options))


def main() -> int:
    job = parse(sys.argv[1:])
    conf = SparkConf().setIfMissing("spark.app.name", "profkit merge")
    with SparkContext(conf=conf) as spark:
        # Only KeyboardInterrupt gets Python out of a call into Spark, and on to the cleanup.
        for number in signal.SIGINT, signal.SIGTERM:
            signal.signal(number, signal.default_int_handler)
        try:
            status = merge(spark, job)
        except KeyboardInterrupt:
            return 128 + signal.SIGINT
        except OSError as error:
            print(f"merge.py: {error}", file=sys.stderr)
            return 1
    return status if status >= 0 else 128 - status


if __name__ == "__main__":
    sys.exit(main())
