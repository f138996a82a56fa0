"""DuckDB, which does a load's joins and sums in bounded memory."""

from pathlib import Path
from tempfile import mkdtemp

import duckdb

from kg.machine import cores

MEMORY_LIMIT = "800MB"

Sql = duckdb.DuckDBPyConnection


def connect(scratch: Path) -> Sql:
    """A DuckDB that spills to `scratch` when a table outgrows its memory."""
    connection = duckdb.connect(
        config={
            "temp_directory": mkdtemp(dir=scratch),
            "memory_limit": MEMORY_LIMIT,
            "threads": min(cores(), 4),
            "autoinstall_known_extensions": False,
        }
    )
    connection.execute("SET enable_progress_bar = false")
    # The twin of tables.stable_key, for any value.
    connection.execute("CREATE MACRO stable_key(x) AS (('0x' || md5(x::VARCHAR)[:16])::UBIGINT >> 1)::BIGINT")
    return connection


def view_of_files(sql: Sql, name: str, *files: Path | str) -> None:
    # DuckDB reads a path as a pattern.
    literal = ["".join(f"[{mark}]" if mark in "[*?" else mark for mark in str(file)) for file in files]
    sql.read_parquet(literal, hive_partitioning=False).create_view(name)


def count(sql: Sql, rows: str) -> int:
    return int(sql.execute(f"SELECT count(*) FROM {rows}").fetchall()[0][0])
