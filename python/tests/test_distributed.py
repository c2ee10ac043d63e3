"""Tables in other processes: pickles, a process pool, and a Dask cluster that loses a worker."""

import os
import pickle
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from concurrent.futures import Future, ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import psutil
import pytest
from dask_shards import write_on_cluster
from distributed import Client, LocalCluster

import josephus
from josephus import Table, tables

TABLES = {
    "split by rows": tables.survivor(n=[*range(1, 200), 10**30], p=range(2, 5)),
    "split by steps": tables.least_step(n=range(1, 2001), format="bfile"),
    "records": tables.shuffle(n=range(1, 300), records="order"),
    "summary": tables.survivor(n=6, p=range(1, 61), group_by="survivor"),
    "frame": tables.survivor(input={"n": [41, 7, 10**30], "p": [3, 2, 5]}),
}


def bytes_of(table: Table, folder: Path) -> bytes:
    table.write(folder / "whole")
    return (folder / "whole").read_bytes()


@pytest.fixture(scope="module")
def pool() -> Iterator[ProcessPoolExecutor]:
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        yield pool


def local_cluster(folder: Path) -> LocalCluster:
    return LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        # The scheduler serves its health page even with no dashboard.
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        local_directory=str(folder),
    )


@pytest.fixture(scope="module")
def client(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Client]:
    with local_cluster(tmp_path_factory.mktemp("dask")) as cluster, Client(cluster) as client:
        yield client


@pytest.mark.parametrize("table", TABLES.values(), ids=TABLES)
def test_a_pickle_is_the_same_job(table: Table) -> None:
    for each in [table, *table.shards(2)]:
        copy = pickle.loads(pickle.dumps(each))
        assert (copy, copy.command) == (each, each.command)


def test_a_given_pile_is_held_as_its_cards(tmp_path: Path) -> None:
    file = tmp_path / "pile.txt"
    file.write_text("2 3 1")
    kind = f"given:@{file}"
    table, deck = tables.shuffle(n=3, kind=kind, columns="order"), josephus.shuffle(3, kind=kind)
    stored = pickle.dumps((table, deck))
    file.write_text("2 1 3")
    assert josephus.shuffle(3, kind=kind).order == josephus.shuffle_order(3, kind=kind) == 2
    table, copy = pickle.loads(stored)
    assert list(table) == [(3,)]
    assert copy.pile.tolist() == (deck**4).pile.tolist() == [2, 3, 1]


def test_a_list_from_python_is_never_one_range() -> None:
    table = tables.survivor(n=[range(1, 66), 536], counts=[range(1, 4), 100])
    assert [row.n for row in table] == [*range(1, 66), 536]
    assert "-n '1..65, 536'" in table.command
    with pytest.raises(ValueError, match="thousands"):
        list(tables.survivor(n="1..65,536"))


def test_a_pickle_holds_no_rows() -> None:
    stored = pickle.dumps(tables.least_step(n="10..", where="p > 3*n"))
    assert len(stored) < 200
    assert next(iter(pickle.loads(stored))) == (133, 1, 513)


@pytest.mark.parametrize("table", TABLES.values(), ids=TABLES)
def test_a_pool_writes_the_whole_table(
    table: Table, pool: ProcessPoolExecutor, tmp_path: Path
) -> None:
    paths = [tmp_path / f"part{i}" for i in range(3)]
    list(pool.map(Table.write, table.shards(3), paths))
    josephus.merge(paths, tmp_path / "merged")
    assert (tmp_path / "merged").read_bytes() == bytes_of(table, tmp_path)


def test_a_counterexample_comes_back_from_a_pool(pool: ProcessPoolExecutor) -> None:
    with pytest.raises(josephus.Counterexample) as failure:
        pool.submit(list, tables.least_step(n="10..", assert_="p <= 3*n")).result()
    assert (failure.value.row.n, failure.value.row.p) == (133, 513)


@pytest.mark.parametrize("table", TABLES.values(), ids=TABLES)
def test_dask_writes_the_whole_table(table: Table, client: Client, tmp_path: Path) -> None:
    write_on_cluster(client, table, tmp_path / "merged", 3)
    assert (tmp_path / "merged").read_bytes() == bytes_of(table, tmp_path)


@pytest.mark.parametrize("names", [[], ["notes.txt"]])
def test_dask_removes_only_what_it_made(names: list[str], client: Client, tmp_path: Path) -> None:
    theirs = tmp_path / "kept.shards"
    theirs.mkdir()
    for name in names:
        (theirs / name).write_text("mine")
    for output in "kept", "new":
        write_on_cluster(client, TABLES["records"], tmp_path / output, 2)
    assert os.listdir(theirs) == names
    assert not (tmp_path / "new.shards").exists()


def test_dask_reports_the_first_counterexample(client: Client, tmp_path: Path) -> None:
    table = tables.survivor(n=range(2, 1000), assert_="survivor < n")
    with pytest.raises(josephus.Counterexample, match="n=3,"):
        write_on_cluster(client, table, tmp_path / "merged", 4)


def test_the_example_runs_as_a_program(client: Client, checkout: Path, tmp_path: Path) -> None:
    program = [sys.executable, str(checkout / "examples" / "dask_shards.py"), "t.csv"]
    options = ["-n", "1..500", "--shards", "3", "--scheduler", client.scheduler.address]
    printed = subprocess.check_output([*program, *options], cwd=tmp_path, text=True, timeout=120)
    assert printed == "t.csv: 500 rows\n"
    assert (tmp_path / "t.csv").read_bytes() == bytes_of(tables.least_step("1..500"), tmp_path)


def kill_in_mid_shard(worker: psutil.Process, run: Future[josephus.Outcome], rows: range) -> bool:
    """Kills `worker` once its shard has so many `rows`, unless the run ends first.

    The worker is frozen while its files are looked at, so they are what the kill leaves.
    """
    while not run.done():
        worker.suspend()
        while worker.status() != psutil.STATUS_STOPPED:
            time.sleep(0.001)
        paths = [Path(file.path) for file in worker.open_files() if file.path.endswith(".partial")]
        if any(path.exists() and path.read_bytes().count(b"\n") in rows for path in paths):
            worker.kill()
            return True
        worker.resume()
        time.sleep(0.005)
    return False


@pytest.mark.skipif(sys.platform == "win32", reason="it sends SIGSTOP and SIGKILL")
def test_a_killed_workers_shard_goes_on_from_its_checkpoint(
    tmp_path: Path, capfd: pytest.CaptureFixture[str]
) -> None:
    with local_cluster(tmp_path) as cluster, Client(cluster) as client:
        worker = psutil.Process(min(client.run(os.getpid).values()))
        # Each shard has 1000 rows. If they come too fast to be caught, they are made slower.
        for gap in (5000 * 2**doublings for doublings in range(8)):
            table = tables.survivor(n=f"1..{4000 * gap}", p=3, where=f"n % {gap} == 0", threads=1)
            output = tmp_path / f"{gap}.csv"
            with ThreadPoolExecutor() as threads:
                run = threads.submit(
                    write_on_cluster, client, table, output, 4, checkpoint_every=1e-9
                )
                if kill_in_mid_shard(worker, run, range(300, 700)):
                    break
                run.result()
        assert run.result().rows == 4000
    # The note is a warning in the worker that took the shard over.
    (percent,) = re.findall(r"resumed at ([\d.]+)%", capfd.readouterr().err)
    assert 0 < float(percent) < 100
    assert output.read_bytes() == bytes_of(table, tmp_path)
