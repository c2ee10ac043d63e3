"""Tables in a living interpreter: Ctrl-C, fork and panics."""

import sys

import pytest
from command_line import run_python

on_linux = pytest.mark.skipif(
    sys.platform != "linux", reason="it forks, or counts threads in /proc"
)


@on_linux
@pytest.mark.parametrize("call", ["list(table)", "table.to_arrow()", "oeis('A187788', 10**7)"])
def test_ctrl_c_stops_the_workers(call: str) -> None:
    # The timer's thread can run only if the interpreter is released.
    program = f"""
import os, signal, threading, time, pyarrow
from josephus import oeis, tables
threads = lambda: len(os.listdir("/proc/self/task"))
table, before = tables.least_step(n="1e5..1e7", assert_="p > 0"), threads()
threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
try:
    {call}
except KeyboardInterrupt:
    while threads() > before:
        time.sleep(0.01)
    print(len(list(tables.survivor(n=5))))
"""
    ended = run_python(program)
    assert (ended.stdout, ended.stderr) == ("1\n", "")


@on_linux
def test_a_child_of_fork_runs_tables_beside_a_half_read_one() -> None:
    program = """
import os
from josephus import tables
begun, dropped = iter(tables.survivor(n="1..")), iter(tables.survivor(n="1.."))
next(begun), next(dropped)
if os.fork() == 0:
    del dropped
    try:
        for row in begun: pass
    except RuntimeError as error:
        print("fork" in str(error), len(list(tables.least_step(n="1..100"))))
else:
    print(os.wait()[1], next(row.n for row in begun if row.n == 500_000))
"""
    ended = run_python(program)
    assert (ended.stdout, ended.stderr) == ("True 100\n0 500000\n", "")


@on_linux
@pytest.mark.parametrize("rank", [2**22, 10**8])
def test_a_child_of_fork_does_not_wait_for_a_thread_of_its_parent(rank: int) -> None:
    program = f"""
import os, signal, threading, time, warnings
from josephus import survivor
warnings.simplefilter("ignore")
ask = lambda: survivor(3, rule="prime({rank}-turn)")
thread, children = threading.Thread(target=ask), 0
thread.start()
while children < 3:
    time.sleep(0.02)
    if os.fork() == 0:
        signal.alarm(100)
        os._exit(ask())
    children += 1
print({{os.waitstatus_to_exitcode(os.wait()[1]) for _ in range(children)}} == {{ask()}})
"""
    assert run_python(program).stdout == "True\n"


def test_a_panic_is_a_quiet_exception() -> None:
    program = """
from josephus import _josephus
try:
    _josephus._panic()
except RuntimeError as error:
    print(error)
"""
    ended = run_python(program)
    assert (ended.stdout, ended.stderr) == (
        "josephus has a bug (asked for); please report it\n",
        "",
    )


@on_linux
def test_no_signal_is_caught_and_nothing_is_printed(tmp_path) -> None:
    program = f"""
import numpy, signal
def handling():
    masks = [line for line in open("/proc/self/status") if line.startswith(("SigCgt", "SigIgn"))]
    # The C library takes signals of its own, above 31, for the first thread.
    return [int(line.split()[1], 16) % 2**31 for line in masks], signal.getsignal(signal.SIGINT)
before = handling()
import josephus
josephus.survivor(range(1, 999), 3), josephus.oeis("A006257", 5)
josephus.tables.least_step(n="1..100").write({str(tmp_path / "t.csv")!r})
assert handling() == before
"""
    ended = run_python(program)
    assert (ended.returncode, ended.stdout, ended.stderr) == (0, "", "")
