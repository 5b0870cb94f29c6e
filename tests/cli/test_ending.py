"""The command as a process: signals, a dead worker, lost output and the progress bar."""

import os
import re
import signal
import subprocess
import sys
from contextlib import suppress

import psutil
import pytest

from derivations.documents import workers

pty = pytest.importorskip("pty")

COMMAND = [sys.executable, "-m", "derivations"]
LONG = "".join(f"$$(x+{n})^9 (x-{n})^9 = (x^2 - {n * n})^9$$\n\n" for n in range(1, 6000))
PATIENCE = 60  # only so that a failure does not hang


@pytest.fixture
def start(tmp_path):
    """Starts a run on a terminal, and waits until its bar shows that a file is under way."""
    started = []

    def start(*arguments, until=rb"\d%"):
        terminal, device = pty.openpty()
        process = psutil.Popen(
            [*COMMAND, "check", *arguments],
            cwd=tmp_path,
            env=os.environ | {"TERM": "xterm"},
            stdout=subprocess.PIPE,
            stderr=device,
            start_new_session=True,
        )
        os.close(device)
        started.append((process, terminal))
        shown = b""
        while not re.search(until, shown):
            shown += os.read(terminal, 4096)
        return process, terminal

    (tmp_path / "a.md").write_text(LONG)
    (tmp_path / "b.md").write_text(LONG)
    yield start
    for process, terminal in started:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.stdout.close()
        os.close(terminal)


def rest_of(terminal):
    """It ends when the last process that has the terminal is gone."""
    shown = b""
    with suppress(OSError):
        while chunk := os.read(terminal, 4096):
            shown += chunk
    return shown.decode()


def workers_of(process):
    return [child for child in process.children() if "spawn_main" in " ".join(child.cmdline())]


@pytest.mark.parametrize(
    ("jobs", "send", "number"),
    [
        ("2", os.killpg, signal.SIGINT),
        ("2", os.kill, signal.SIGTERM),
        ("2", os.kill, signal.SIGHUP),
        ("2", os.kill, signal.SIGKILL),
        ("1", os.killpg, signal.SIGINT),
    ],
)
def test_a_signal_ends_the_run_and_its_workers(start, jobs, send, number):
    process, terminal = start("--jobs", jobs)
    children = workers_of(process)
    assert len(children) == (2 if jobs == "2" else 0)
    send(process.pid, number)
    assert process.wait(PATIENCE) == -number
    assert number == signal.SIGKILL or not any(child.is_running() for child in children)
    assert "Traceback" not in rest_of(terminal)


def test_a_dead_worker_costs_one_file_which_is_named(start, tmp_path):
    (tmp_path / "c.md").write_text("$$1 + 1 = 3$$")
    process, terminal = start("--jobs", "2")
    for child in workers_of(process):
        child.kill()
    shown = rest_of(terminal)
    assert process.wait(PATIENCE) == 2
    assert re.findall(r"error: (\S+): not checked, .* signal 9", shown) == ["a.md", "b.md"]
    assert "Traceback" not in shown
    assert process.stdout.read().startswith(b"c.md:1:11: refuted")


def test_progress_shows_within_one_file_and_a_closed_pipe_ends_the_run(start):
    process, terminal = start("a.md", until=rb"[1-9]\d?%.*a\.md")
    process.stdout.close()
    assert "Traceback" not in rest_of(terminal)
    assert process.wait(PATIENCE) == 141


@pytest.mark.parametrize("arguments", [["--help"], ["prove", "1 = 2"]])
def test_output_into_a_closed_pipe_is_no_verdict(arguments):
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run([*COMMAND, *arguments], stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (done.returncode, done.stderr) == (141, b"")


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
def test_a_full_disk_is_no_verdict():
    with open("/dev/full", "w") as full:
        command = [*COMMAND, "check", "-", "--stdin-filename", "a.md"]
        done = subprocess.run(command, input=b"$$1 + 1 = 3$$", stdout=full, stderr=subprocess.PIPE)
    assert done.returncode == 2
    assert done.stderr == b"error: the output could not be written: No space left on device\n"


def test_windows_gets_no_more_workers_than_it_can_wait_for(monkeypatch):
    assert workers.usable(100) == 100
    monkeypatch.setattr(sys, "platform", "win32")
    assert workers.usable(100) == 61
