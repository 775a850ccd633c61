"""Runs commands, and keeps each result as a file so that an interrupted run goes on where it was.

A result's name holds a digest of what it was made from. So after a change to profkit only its own
outputs are made again, and a program is built again only if its profile has changed.
"""

import fcntl
import hashlib
import os
import shutil
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
TIME_LIMIT = 1800  # seconds, for any one command


class Failed(Exception):
    """A command failed, or a result cannot be right."""


def shell(
    command: str, folder: Path | None = None, **variables: object
) -> subprocess.CompletedProcess[str]:
    done = subprocess.run(
        ["timeout", str(TIME_LIMIT), "bash", "-euo", "pipefail", "-c", command],
        cwd=folder,
        env={**os.environ, **{name: str(value) for name, value in variables.items()}},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        errors="replace",
        check=False,
    )
    if done.returncode:
        raise Failed(f"exit status {done.returncode}: {command}\n{done.stderr[-2000:]}")
    return done


def digest(*parts: object) -> str:
    """A path stands for the contents of its file, and anything else for its text."""
    contents = (p.read_bytes() if isinstance(p, Path) else str(p).encode() for p in parts)
    return hashlib.sha256(b"\0".join(contents)).hexdigest()[:12]


def made(folder: Path, fill: Callable[[Path], object]) -> Path:
    """Returns the folder, after fill(folder) unless that has run to its end before."""
    finished = folder.with_name(f".{folder.name}.finished")
    folder.parent.mkdir(parents=True, exist_ok=True)
    with finished.open("a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (finished.stat().st_size and folder.exists()):
            lock.truncate(0)
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            fill(folder)
            lock.write("yes")
    return folder


@dataclass(frozen=True)
class Store:
    """The folder of results, and the profkit that is being judged."""

    root: Path
    profkit: Path

    def output_of(self, command: str, inputs: list[Path], options: str = "") -> Path:
        """What a profkit command writes. Its inputs are results, which their paths identify."""
        key = digest(self.profkit, command, options, *map(str, inputs))
        line = f"{self.profkit} {command.format(*inputs)} {options} -o profile"

        def fill(folder: Path) -> None:
            (folder / "log").write_text(f"{line}\n{shell(line, folder).stderr}")

        return made(self.root / "outputs" / key, fill) / "profile"

    def under_lbrsim(
        self, period: int = 0, seed: int = 1, stacks: bool = False, script: Path | None = None
    ) -> str:
        """The start of a command line that runs a program under lbrsim, at fixed addresses."""
        sources = sorted((HERE / "lbrsim").iterdir())
        flags = "-std=c17 -D_GNU_SOURCE -O2 -shared -fPIC -fvisibility=hidden"
        flags += " -mgeneral-regs-only -fno-builtin"
        folder = made(
            self.root / "tools" / digest(flags, *sources),
            lambda to: shell(
                f'gcc {flags} "$SOURCES"/*.c -o lbrsim.so', to, SOURCES=HERE / "lbrsim"
            ),
        )
        settings = f"{period} {seed} {stacks:d} {script or os.devnull}"
        return f"setarch -R env -i LBRSIM='{settings}' LD_PRELOAD={folder}/lbrsim.so"
