"""contrib/spark on a local cluster. Usage: with-cluster.sh PYTHON spark_test.py PROFKIT."""

import json
import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
import unittest
from pathlib import Path

import pyspark

ROOT = Path(__file__).resolve().parents[2]
JOB = ROOT / "contrib/spark/merge.py"
PROFKIT = os.path.abspath(sys.argv.pop(1))
sys.path.insert(0, str(JOB.parent))
import merge  # noqa: E402

# Short runs gain nothing from Java's optimising compiler.
os.environ["JAVA_TOOL_OPTIONS"] = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"

OLD = "f:60:10\n 1: 10\n 2: 20 a:20\n 3: 30 b:30\n"
NEW = "f:10:1\n 1: 1\n 4: 4 a:4\n 5: 5 b:5\n"


def write(path, text):
    Path(path).parent.mkdir(exist_ok=True)
    Path(path).write_text(text)


def wait_for(condition):
    deadline = time.monotonic() + 90
    while not condition():
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.05)


def ancestors(pid):
    while pid > 1:
        pid = int(Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[1])
        yield pid


def executor_above(pid):
    for ancestor in ancestors(pid):
        if b"CoarseGrainedExecutorBackend" in Path(f"/proc/{ancestor}/cmdline").read_bytes():
            return ancestor
    raise AssertionError("the task is not in an executor process")


def take(path):
    if not os.path.exists(path):
        return None
    contents = Path(path).read_bytes()
    os.remove(path)
    return contents


class Case(unittest.TestCase):
    def setUp(self):
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(self.enterContext(tempfile.TemporaryDirectory(suffix=" a,'b\"")))
        for i in range(6):
            write(f"hosts/{i}", f"{OLD if i % 2 else NEW}g{i % 3}:{7 * i}:1\n 1: {7 * i}\n")
        write("new", NEW)

    def tearDown(self):
        self.assertEqual(list(Path().glob(".profkit-tmp-*")), [])

    def local(self, *arguments):
        """The exit status, messages, output and report of one machine."""
        done = subprocess.run([PROFKIT, "merge", *arguments], stderr=subprocess.PIPE, check=False)
        return done.returncode, done.stderr, take("out"), take("report")

    def write_gate(self):
        """A profkit that notes each run of part 2 in `runs`, and holds it until `open` exists."""
        write(
            "gate",
            f"""#!{sys.executable}
import os, sys, time
if any(a.startswith("--part=") and a.endswith("/2") for a in sys.argv):
    with open("runs", "a") as runs:
        print(os.getpid(), file=runs)
    for _ in range(5000):
        if os.path.exists("open") or not os.path.exists("gate"):
            break
        time.sleep(0.05)
os.execv({PROFKIT!r}, sys.argv)
""",
        )
        os.chmod("gate", 0o755)
        write("runs", "")

    def held_run(self, number):
        wait_for(lambda: Path("runs").read_text().count("\n") >= number)
        return int(Path("runs").read_text().split()[number - 1])


class OnOneCluster(Case):
    @classmethod
    def setUpClass(cls):
        cls.spark = pyspark.SparkContext()
        cls.addClassCleanup(cls.spark.stop)
        # As when the job is the main program, its functions travel with the tasks.
        pyspark.cloudpickle.register_pickle_by_value(merge)

    def spread(self, partitions, fan_in, *arguments, profkit=PROFKIT):
        options = [f"--partitions={partitions}", f"--fan-in={fan_in}", f"--profkit={profkit}"]
        stderr = os.dup(2)
        with tempfile.TemporaryFile() as messages:
            os.dup2(messages.fileno(), 2)
            try:
                status = merge.merge(self.spark, merge.parse([*options, "--", *arguments]))
            finally:
                os.dup2(stderr, 2)
                os.close(stderr)
            messages.seek(0)
            return status, messages.read(), take("out"), take("report")

    def compare(self, partitions, fan_in, *arguments, status=0):
        arguments = "-o", "out", "--report", "report", *arguments
        expected = self.local(*arguments)
        self.assertEqual(expected[0], status, expected[1])
        self.assertEqual(self.spread(partitions, fan_in, *arguments), expected)
        return expected

    def test_any_tree(self):
        write("list", "0.9,hosts/1\n1e-2,hosts/2\n")
        for shape in (1, 2), (4, 3), (64, 2):
            self.compare(*shape, "0.3,hosts", "-f", "list", "--weighted-input=3,new")

    def test_skipped_and_empty_inputs_with_normalize(self):
        write("bad", "f:1:1\n oops\n")
        self.local("new", "--function=none", "--allow-empty", "-o", "empty")
        inputs = "bad", "absent", "empty", "empty", "2.5,hosts"
        report = self.compare(5, 4, *inputs, "--normalize", "--failure-mode=all")[3]
        self.assertEqual(json.loads(report)["skipped"], 2)

    def test_program_transforms_and_format(self):
        report = self.compare(3, 2, "hosts", "--program=new", "--no-function=g1", "--to=yaml")[3]
        self.assertEqual(json.loads(report)["carried"]["moved"], 150)

    def test_versions(self):
        for i, checksum in enumerate([1, 2, 2]):
            write(f"probes/{i}", f"f:9:1\n 1: {4 + i}\n !CFGChecksum: {checksum}\n")
        self.compare(3, 3, "probes", "--heaviest")
        self.compare(3, 3, "probes", status=1)

    def test_bolt_profiles(self):
        for i in range(5):
            write(f"bolt/{i}", f"1 main {i % 2} 1 f{i % 3} 0 {i} {7 + i}\n1 main 4 1 main 8 1 3\n")
        self.assertIn(b"1 main 4 1 main 8 3 8\n", self.compare(3, 2, "0.5,bolt")[2])
        write("bolt/5", OLD)
        self.assertIn(b"one in bolt/0", self.compare(6, 6, "bolt", status=1)[1])

    def test_paths_are_data(self):
        for name in "-x", "@new", "a b,'c\"", "$(touch pwned)", "hosts/2,x\n\udcff ", "#":
            write(name, OLD)
        report = self.compare(
            3, 4, "hosts", "./@new", "a b,'c\"", "$(touch pwned)", "#", "--", "-x"
        )[3]
        self.assertEqual(json.loads(report)["merged"], 12)

    def test_failures_are_profkits_and_leave_the_output(self):
        write("hosts/3", "f:1:1\n oops\n")
        write("hosts/5", "")
        self.assertIn(b"hosts/3:2: ", self.compare(3, 2, "hosts", status=1)[1])
        self.compare(2, 2, "hosts/3", "hosts/5", "--failure-mode=all", status=1)
        self.compare(2, 2, "hosts", "--normalise", status=2)
        write("out", "as it was")
        self.assertEqual(self.spread(3, 2, "hosts", "-o", "out")[2], b"as it was")

    def test_an_executor_without_profkit_is_named(self):
        write("once", f'#!/bin/sh\nrm once\nexec "{PROFKIT}" "$@"\n')
        os.chmod("once", 0o755)
        status, messages, out, _ = self.spread(1, 2, "hosts", "-o", "out", profkit="./once")
        self.assertEqual((status, out), (1, None))
        self.assertRegex(messages, rb"\Amerge.py: a task failed .* on .*'./once'; each .*\n\Z")

    def test_lost_executor_and_killed_profkit(self):
        arguments = "0.3,hosts", "--normalize", "-o", "out", "--report", "report"
        expected = self.local(*arguments)
        self.write_gate()
        executors = []

        def disturb():
            try:
                # This run outlives its executor, so that part 2 is in the end merged twice.
                executors.append(executor_above(self.held_run(1)))
                assert os.getpid() in ancestors(executors[0])
                os.kill(executors[0], signal.SIGKILL)
                second = self.held_run(2)
                executors.append(executor_above(second))
                os.kill(second, signal.SIGKILL)
                executors.append(executor_above(self.held_run(3)))
            finally:
                write("open", "")

        disturber = threading.Thread(target=disturb)
        disturber.start()
        result = self.spread(6, 2, *arguments, profkit="./gate")
        disturber.join()
        self.assertEqual(len(executors), 3)
        self.assertNotIn(executors[0], executors[1:])
        self.assertFalse(os.path.exists(f"/proc/{executors[0]}"))
        self.assertEqual(result, expected)


class Submitted(Case):
    """The job as the main program."""

    def start(self, launcher, *arguments):
        job = subprocess.Popen(
            [launcher, JOB, "--partitions=3", *arguments],
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
        self.enterContext(job)
        self.addCleanup(job.terminate)
        return job

    def test_spark_submit_passes_on_the_status(self):
        write("hosts/3", "f:1:1\n oops\n")
        submit = Path(os.environ["SPARK_HOME"], "bin/spark-submit")
        job = self.start(submit, f"--profkit={PROFKIT}", "--", "hosts", "-o", "out")
        self.assertIn(self.local("hosts", "-o", "out")[1], job.communicate()[0])
        self.assertEqual(job.returncode, 1)

    def test_a_terminated_job_cleans_up(self):
        self.write_gate()
        job = self.start(sys.executable, "--profkit=./gate", "--", "hosts", "-o", "out")
        self.held_run(1)
        job.terminate()
        wait_for(lambda: not list(Path().glob(".profkit-tmp-*")))
        write("open", "")
        job.communicate()
        self.assertEqual((job.returncode, take("out")), (130, None))


if __name__ == "__main__":
    unittest.main(warnings="ignore")  # pyspark leaves sockets open
