"""The readers of UMLS, SemMedDB, PubTator and iCite."""

import csv
import gzip
from collections import Counter, defaultdict

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from kg.store.sql import connect
from kg.store.tables import stable_key
from loaders import large_tables
from loaders.files import InputError
from loaders.semantic_types import SEMANTIC_TYPES
from loaders.sources import find_sources, read_batches
from tests import layouts
from tests.layouts import ALZHEIMER, MAGNESIUM, conso, csv_text, predication, sentence, sql_text
from tests.support import shared, write

SENTENCE_COLUMNS = "SENTENCE_ID PMID TYPE NUMBER SENT_START_INDEX SENTENCE SENT_END_INDEX SECTION_HEADER NORMALIZED"
texts = st.lists(st.text("ab ,;'\"\\()|\nβN", max_size=12).map(lambda text: f"x{text}y"), min_size=1, max_size=7)


def read(path):
    tables, skipped = defaultdict(list), Counter()
    for file, kind in find_sources([path]).formats.items():
        for batch in read_batches(file, kind):
            skipped += batch.skipped
            for table, rows in batch.rows:
                tables[table] += rows.to_pylist()
    return tables, skipped


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("files")


@given(texts, st.integers(5, 300), st.sampled_from(["csv", "sql", "sql with columns", "spaced sql"]))
@example(["a),(b", "it's),(\\", "c"], 300, "sql")
def test_any_sentence_is_read_whole_in_any_layout_and_block_size(folder, texts, block_bytes, layout):
    rows = [sentence(number, 7, text) for number, text in enumerate(texts)]
    written = {
        "csv": csv_text(rows),
        "sql": sql_text("SENTENCE", rows),
        "sql with columns": sql_text("SENTENCE", [row[::-1] for row in rows], " ".join(SENTENCE_COLUMNS.split()[::-1])),
        "spaced sql": sql_text("SENTENCE", rows, between=",\n", within=", "),
    }
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(large_tables, "BLOCK_BYTES", block_bytes)
        tables, _ = read(write(folder / "any", written[layout]))
    assert [row["text"] for row in tables["sentences"]] == [text.replace("\n", " ") for text in texts]


@pytest.mark.parametrize("width", [12, 15])
def test_predications_are_the_same_in_each_form(tmp_path, width):
    rows = [predication(1, "5 [2]", "NEG_TREATS", MAGNESIUM, ALZHEIMER)[:width]] * 2
    header = "PREDICATION_ID,SENTENCE_ID,PMID,PREDICATE,SUBJECT_CUI,SUBJECT_NAME,SUBJECT_SEMTYPE,SUBJECT_NOVELTY,"
    header += "OBJECT_CUI,OBJECT_NAME,OBJECT_SEMTYPE,OBJECT_NOVELTY" + ",FACT_VALUE,MOD_SCALE,MOD_VALUE" * (width > 12)
    plain = csv_text(rows)
    forms = [plain, "\ufeff" + plain.replace("\n", "\r\n"), f"{header}\n{plain}", plain.replace('"', "").rstrip()]
    forms += [sql_text("PREDICATION", rows), plain.replace("\n", "\n\n")]
    first, *others = (read(write(tmp_path / "any", form)) for form in forms)
    assert [(row["pmid"], row["object_name"]) for row in first[0]["predications"]] == [(5, ALZHEIMER[1])] * 2
    assert others == [first] * len(others)


def test_a_stray_byte_does_not_stop_a_load(tmp_path):
    (tmp_path / "a").write_bytes(csv_text([sentence(1, 7, "Sjögren")]).encode("latin-1"))
    assert read(tmp_path / "a")[0]["sentences"][0]["text"] == "Sj\ufffdgren"


def test_the_sentence_may_stand_last(tmp_path):
    row = (1, 7, "ab", 1, 0, 12, "", "", "Last of all.")
    assert read(write(tmp_path / "a", csv_text([row])))[0]["sentences"][0]["text"] == "Last of all."


def test_tables_that_kg_does_not_use_are_not_misread(tmp_path):
    aux = (1, 1, "fish oil", 0, 1, 5, 13, 1000, "VERB", 14, 20, "pain", 1, 2, 21, 25, 888, "2020-01-02 03:04:05")
    write(tmp_path / "PREDICATION_AUX.csv", csv_text([aux]))
    write(tmp_path / "PREDICATION_AUX.sql", sql_text("PREDICATION_AUX", [aux]))
    write(tmp_path / "MRDEF.RRF", "C9000001|A1|AT1||MSH|A definition.|N||\n")
    write(tmp_path / "MRSAT.RRF", "C9000001|L1|S1|A1|AUI|D1|AT1||TH|MSH|x|N||\n")
    tables, skipped = read(tmp_path)
    assert (tables, skipped.total(), len(find_sources([tmp_path]).ignored)) == ({}, 2, 2)


def test_a_cut_short_file_names_its_line_wherever_it_is_cut(tmp_path, monkeypatch):
    monkeypatch.setattr(large_tables, "BLOCK_BYTES", 150)
    rows = [predication(number, 5, "TREATS", MAGNESIUM, ALZHEIMER) for number in range(5)]
    names = "".join(conso(f"C900000{number}", "Name") for number in range(5))
    for whole, last_cut in (
        (csv_text(rows), 5),
        (sql_text("PREDICATION", rows).rpartition("UNLOCK")[0], 2),
        (names, 2),
    ):
        for cut in range(last_cut, 50):
            with pytest.raises(InputError, match=rf"line {len(whole.splitlines())}: .*cut short"):
                read(write(tmp_path / "a", whole[:-cut]))


def test_the_parts_of_a_split_file_are_one_stream(tmp_path):
    whole = "".join(conso(f"C900000{number}", "Sjögren") for number in range(9)).encode()
    cut = whole.index("ö".encode(), 100) + 1
    parts = [tmp_path / f"MRCONSO.RRF.a{letter}.gz" for letter in "abc"]
    for part, content in zip(parts, (whole[:cut], whole[cut:-10], whole[-10:]), strict=True):
        part.write_bytes(gzip.compress(content))
    for path in (tmp_path, *parts):
        assert [row["name"] for row in read(path)[0]["umls_names"]] == ["Sjögren"] * 9
    parts[2].write_bytes(parts[2].read_bytes()[:-6])
    with pytest.raises(InputError, match=r"MRCONSO\.RRF\.ac\.gz: .*cut short"):
        read(tmp_path)
    parts[1].unlink()
    with pytest.raises(InputError, match=r"MRCONSO\.RRF\.ab is missing"):
        read(tmp_path)


def test_each_file_is_known_by_its_content(tmp_path):
    paths = [*layouts.write_umls(tmp_path), *layouts.write_semmeddb(tmp_path)]
    kinds = ["mrconso", "mrsty", "mrrel", "mrcui", "semmeddb", "semmeddb-sql", "semmeddb", "semmeddb"]
    assert list(find_sources(paths).formats.values()) == kinds


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("action,term\nremove,x\n", "line 2: 'remove' is not an action"),
        ("action,term\nadd,x\n", "line 2: give the concept"),
        ("action,term,kind\nadd,x,drug\n", "line 2: 'drug' is not a kind"),
        ("1|t|Title\n1|a|Text\n2\t0\t5\tTitle\tGene\t1\n", "line 3: this line does not follow"),
        ("1|t|Title\n1|a|Text\n1\t0\t5\n", "line 3: this line is cut short"),
    ],
)
def test_bad_rows_are_named(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read(write(tmp_path / "a", text))


def test_real_icite_counts_agree_with_the_csv_module():
    path = shared("data/samples/icite_metadata.csv.gz")
    with gzip.open(path, "rt") as file:
        expected = {
            int(row["pmid"]): int(row["citation_count"]) for row in csv.DictReader(file) if row["citation_count"]
        }
    assert {row["pmid"]: row["citations"] for row in read(path)[0]["citations"]} == expected


def test_real_pubtator_files():
    tables, _ = read(shared("data/gold/biored-train.pubtator.gz"))
    assert {"pmid": 10491763, "ids": "NCBIGene:3630", "spellings": "insulin|C-peptide"} in tables["annotations"]
    assert "NCBIGene:9606" not in {row["ids"] for row in tables["annotations"]}
    assert list(tables["relations"][0].values()) == [10491763, "Association", "NCBIGene:3175", "MESH:D003924"]


def test_the_semantic_types_are_nlms():
    listed = {
        tuple(line.split("|")[:2]) for line in shared("data/umls/SemanticTypes_2018AB.txt").read_text().splitlines()
    }
    assert {(each.abbreviation, each.type) for each in SEMANTIC_TYPES} == listed


def test_keys_are_the_same_in_sql_and_in_python(tmp_path):
    ids = [f"TERM:β-{number}" for number in range(50)]
    rows = connect(tmp_path).execute("SELECT stable_key(unnest(?))", [ids]).fetchall()
    assert [key for (key,) in rows] == list(map(stable_key, ids))
