"""Writing tables, in shards too, and sharing the work with the command line."""

import shlex
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import pytest
from command_line import printed

import josephus
from josephus import tables


@pytest.mark.parametrize("format", ["csv", "bfile", "jsonl"])
def test_write_makes_the_file_of_the_command(format: str, tmp_path: Path) -> None:
    path = tmp_path / "table"
    assert tables.least_step(n=range(1, 50)).write(path, format=format).rows == 49
    assert path.read_text() == printed("least-step", "-n", "1..49", "--format", format)
    printed("verify", path)


def test_shards_run_in_other_processes(tmp_path: Path) -> None:
    table = tables.survivor(input={"n": [*range(50, 0, -1), 10**30]}, p=3, progress=lambda _: None)
    paths = [tmp_path / f"part{i}.csv" for i in range(3)]
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        list(pool.map(josephus.Table.write, table.shards(3), paths))
        assert pool.submit(list, table).result() == list(table)
    josephus.merge(reversed(paths), tmp_path / "merged.csv")
    table.write(tmp_path / "whole.csv")
    assert (tmp_path / "merged.csv").read_text() == (tmp_path / "whole.csv").read_text()
    assert printed("merge", *paths) == (tmp_path / "whole.csv").read_text()
    with pytest.raises(ValueError, match="shard"):
        josephus.merge(paths[1:], tmp_path / "partial.csv")


def test_the_command_finishes_what_python_began(tmp_path: Path) -> None:
    def interrupt(progress: josephus.Progress) -> None:
        if progress.rows:
            raise KeyboardInterrupt

    table, path = tables.survivor(n="1..5e7", where="n % 1000 == 0", threads=1), tmp_path / "t.csv"
    with pytest.raises(KeyboardInterrupt):
        table.write(path, progress=interrupt)
    assert not path.exists()
    with pytest.raises(ValueError, match="resume=True"):
        table.write(path)
    printed(*shlex.split(table.command)[1:], "-o", path, "--resume")
    assert [int(line.split(",")[0]) for line in path.read_text().split()[1:]] == list(
        range(1000, 5 * 10**7 + 1, 1000)
    )


def test_resume_finishes_the_job_of_a_checkpoint(tmp_path: Path) -> None:
    def interrupt(progress: josephus.Progress) -> None:
        if progress.rows:
            raise KeyboardInterrupt

    table, path = tables.survivor(n="1..5e7", where="n % 1000 == 0", threads=1), tmp_path / "t.csv"
    with pytest.raises(KeyboardInterrupt):
        table.write(path, progress=interrupt)
    with pytest.warns(josephus.Note, match="resumed at"):
        assert josephus.resume(path).rows == 50_000
    assert path.read_text() == printed(*shlex.split(table.command)[1:])


def test_a_file_of_the_users_is_replaced_only_on_request(tmp_path: Path) -> None:
    path, shard = tmp_path / "notes.txt", tmp_path / "part"
    tables.survivor(n=6).write(shard, shard=(1, 1))
    for write in (tables.survivor(n=6).write, partial(josephus.merge, [shard])):
        path.write_text("mine")
        with pytest.raises(ValueError, match="overwrite=True"):
            write(path)
        assert path.read_text() == "mine"
        write(path, overwrite=True)
        assert path.read_text() == "n,p,survivor\n6,2,5\n"


def test_a_file_that_cannot_be_written_is_an_os_error(tmp_path: Path) -> None:
    with pytest.raises(FileNotFoundError):
        tables.survivor(n=5).write(tmp_path / "no folder" / "t.csv")
