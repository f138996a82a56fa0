"""Reading and loading generated MRCONSO and PREDICATION files of many millions of rows.

python -m benchmarks.large_sources [ROWS] [--load]
"""

import argparse
import csv
import sys
import tempfile
import time
from pathlib import Path

import duckdb
from isal import igzip

from benchmarks.measuring import measured
from kg.workspace import Workspace

# As in the real files: 3.3 names a CUI, 6 in 10 in English; 40 predications a concept, on skewed concepts.
_SET_UP = """
    CREATE MACRO chance(n, salt) AS hash(n, salt) % 1000003 / 1000003;
    CREATE MACRO word(n) AS translate(left(md5(n::VARCHAR), 8), '0123456789', 'ioulmnrstp');
    CREATE MACRO name_of(n) AS word(n) || ' ' || word(n % 9973) || ' ' || word(n % 211);
    CREATE MACRO cui(n) AS printf('C%07d', n);
    CREATE MACRO an_end(n) AS printf('"%s","%s","%s","%d"', cui(n), name_of(n * 6), ['dsyn', 'phsu', 'aapp'][1 + n % 3],
                                     (n > 2)::INT)
"""
_ROWS = {
    "MRCONSO.RRF": """
        printf('%s|%s|%s|L%08d|PF|S%08d|Y|A%08d||||NCI|SY|X%d|%s|0|N|256|', cui(n // 6),
               if(n % 6 = 0 OR chance(n, 1) < 0.5, 'ENG', 'SPA'), if(n % 6 = 0, 'P', 'S'), n, n, n, n, name_of(n))
    """,
    "PREDICATION.csv": r"""
        printf('"%d","%d","%d","%s",%s,%s,\N,\N,\N', n, n // 2, n // 4,
               ['TREATS', 'AFFECTS', 'CAUSES', 'NEG_TREATS'][1 + (4 * chance(n, 2) ** 3)::INT % 4],
               an_end(pow({rows} / 40, chance(n, 3))::BIGINT), an_end(pow({rows} / 40, chance(n, 4))::BIGINT))
    """,
}
_READ = """
import sys
from pathlib import Path
from loaders.sources import find_sources, read_batches
for path, kind in find_sources([Path(sys.argv[1])]).formats.items():
    for batch in read_batches(path, kind):
        pass
"""


def generate(folder: Path, rows: int) -> list[Path]:
    sql = duckdb.connect()
    sql.execute("SET enable_progress_bar = false")
    sql.execute(_SET_UP)
    files = [folder / f"{name}.gz" for name in (*_ROWS, "PREDICATION.sql")]
    with igzip.open(files[2], "wt", compresslevel=1) as dump:
        for path, row in zip(files, _ROWS.values(), strict=False):
            with igzip.open(path, "wt", compresslevel=1) as file:
                query = sql.sql(f"SELECT {row.format(rows=rows)} AS line FROM range({rows}) numbers(n)")
                for batch in query.to_arrow_reader(5_000):
                    text = "\n".join(batch["line"].to_pylist())
                    file.write(text + "\n")
                    if path == files[1]:
                        values = text.replace('"', "'").replace("\\N", "NULL").replace("\n", "),(")
                        dump.write(f"INSERT INTO `PREDICATION` VALUES ({values});\n")
    return files


def plain_rate(path: Path) -> float:
    """Rows a second of Python's csv module, which only splits them."""
    options = {"delimiter": "|", "quoting": csv.QUOTE_NONE} if "RRF" in path.name else {"escapechar": "\\"}
    started = time.perf_counter()
    with igzip.open(path, "rt") as file:
        rows = sum(1 for _ in csv.reader(file, **options))
    return rows / (time.perf_counter() - started)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="?", type=int, default=10_000_000)
    parser.add_argument("--load", action="store_true", help="also load each file into a new workspace")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        files = generate(Path(scratch), arguments.rows)
        for path in files:
            seconds, gigabytes, _ = measured([sys.executable, "-c", _READ, str(path)])
            rate = arguments.rows / seconds
            beside = "" if ".sql" in path.name else f", {rate / plain_rate(path):.1f} times the csv module"
            print(f"reading {path.name}: {rate:,.0f} rows a second{beside}; {gigabytes:.2f} GB", flush=True)
        for path in files[:2] if arguments.load else ():
            with Workspace(Path(scratch) / f"home-{path.name}", managed=True) as workspace:
                try:
                    seconds, gigabytes, _ = measured(
                        [sys.executable, "-m", "kg", "--home", workspace.home, "load", path]
                    )
                    print(f"kg load {path.name}: {seconds:.0f} s; {gigabytes:.2f} GB beside Neo4j", flush=True)
                finally:
                    workspace.database.server.stop()


if __name__ == "__main__":
    main()
