"""Computes a table in shards on a Dask cluster, and joins them.

    python examples/dask_shards.py least-step.csv                     # on this machine
    python examples/dask_shards.py least-step.csv --scheduler ADDRESS # on a cluster

Every worker must see the output's folder, on a file system that has locks. If a worker dies, Dask
gives its shard to another, which goes on from the shard's checkpoint. Running the program again
likewise does only what is left.
"""

import argparse
from contextlib import suppress
from pathlib import Path

from distributed import Client

import josephus


def write_shard(shard: josephus.Table, path: Path, checkpoint_every: float) -> None:
    # A later shard may fail an assertion sooner. The merge reports the first row that fails.
    with suppress(josephus.Counterexample):
        shard.write(path, resume=True, checkpoint_every=checkpoint_every)


def write_on_cluster(
    client: Client, table: josephus.Table, output: Path, shards: int, checkpoint_every: float = 60
) -> josephus.Outcome:
    """Writes the bytes of `table.write(output)`, and keeps the shards until that is done."""
    folder = Path(f"{output}.shards").resolve()
    is_new = not folder.exists()
    folder.mkdir(exist_ok=True)
    paths = [folder / f"{i}-of-{shards}" for i in range(1, shards + 1)]
    tasks = client.map(
        write_shard, table.shards(shards), paths, checkpoint_every=checkpoint_every, pure=False
    )
    client.gather(tasks)
    outcome = josephus.merge(paths, output, resume=True)
    for path in paths:
        path.unlink()
        Path(f"{path}.manifest.json").unlink()
    if is_new and not any(folder.iterdir()):
        folder.rmdir()
    return outcome


def main() -> None:
    parser = argparse.ArgumentParser(description="The least step that leaves seat 1 last, on Dask.")
    parser.add_argument("output", type=Path)
    parser.add_argument("-n", default="1..100000", help="the sizes of the circles")
    parser.add_argument("--shards", type=int, default=16)
    parser.add_argument("--scheduler", help="its address; without one, a local cluster is started")
    arguments = parser.parse_args()
    # Dask runs one task for each core, so a shard takes one thread.
    table = josephus.tables.least_step(n=arguments.n, threads=1)
    with Client(arguments.scheduler) as client:
        outcome = write_on_cluster(client, table, arguments.output, arguments.shards)
    print(f"{arguments.output}: {outcome.rows} rows")


if __name__ == "__main__":
    main()
