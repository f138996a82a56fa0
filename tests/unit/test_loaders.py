import csv
import gzip
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kg.ingest.copies import merged, settle
from loaders.files import InputError, tidy
from loaders.records import Heading
from loaders.sources import find_sources, read_batches
from loaders.term_lists import read_pairs, read_targets
from tests.support import shared, write


def batches(path):
    return list(read_batches(path, find_sources([path]).formats[path]))


def articles(path):
    return [record._replace(line=0) for batch in batches(path) for record in batch.articles]


def concepts(path):
    return {record.id: record for batch in batches(path) for record in batch.concepts}


def documents(*paths):
    copies = {}
    for record in (record for path in paths for record in articles(path)):
        copies.setdefault(record.pmid, []).append(record)
    everything = [merged(settle(records)) for records in copies.values()]
    return {str(record.pmid): record for record in everything if not record.deleted}


def test_awkward_files_give_their_expected_documents():
    expected = json.loads(shared("cases/expected.json").read_text())
    cases = {name: case for name, case in expected.items() if "documents" in case}
    assert cases
    for name, case in cases.items():
        found = documents(shared(f"cases/{name}"))
        assert len(found) == case["documents"], name
        for pmid, fields in case["fields"].items():
            assert fields.pop("abstract_contains", "") in found[pmid].abstract, name
            assert {field: getattr(found[pmid], field) for field in fields} == fields, name


def test_an_update_revises_and_deletes():
    found = documents(shared("cases/update-2-deletions.xml"), shared("cases/update-1-baseline.xml"))
    assert sorted(found) == ["90000071", "90000072", "90000074"]
    assert "corrected" in found["90000072"].title


def test_a_star_on_any_part_makes_a_heading_major(tmp_path):
    text = (
        "PMID- 1\nTI  - T\nMH  - Animals\nMH  - Receptors, Made Up/drug\n      effects/*genetics\nRN  - 0 (Zinc (II))\n"
    )
    (record,) = articles(write(tmp_path / "a.nbib", text))
    assert [Heading.unpack(heading)[1:] for heading in record.headings] == [
        ("Animals", False),
        ("Receptors, Made Up", True),
        ("Zinc (II)", False),
    ]


def test_native_mesh_records_take_their_own_ids_and_terms():
    calcimycin = concepts(shared("data/samples/mesh-desc.xml.gz"))["MESH:D000001"]
    assert (calcimycin.name, calcimycin.kind, calcimycin.revised) == ("Calcimycin", "Chemical", 20130708)
    assert calcimycin.tree_numbers[0].startswith("D")
    assert dict(zip(calcimycin.synonyms, calcimycin.roles, strict=True))["A-23187"] == "r"
    for record in concepts(shared("data/samples/mesh-supp.xml.gz")).values():
        assert record.id.startswith("MESH:C")
        assert all(mapped.startswith("MESH:D") for mapped in record.mapped_to)


def test_hgnc_lists_are_quoted_and_na_is_a_symbol(tmp_path):
    text = 'hgnc_id\tsymbol\tname\talias_symbol\tentrez_id\nHGNC:1\tABC1\ta name\t"NA|NaN"\t7\n'
    gene = concepts(write(tmp_path / "genes.txt", text))["HGNC:1"]
    assert (gene.synonyms, gene.roles, gene.xrefs) == (["a name", "NA", "NaN"], "naa", ["NCBIGene:7"])


@pytest.mark.parametrize(
    "text",
    [
        'pmid,title,abstract,year\n7,"Tea, hot",Sleep fell.,1999\n',
        "\ufeffPMID;Title;Abstract;Year\r\n7;Tea, hot;Sleep fell.;1999\r\n;;;\r\n",
        "My export\n\nYear\tAbstract\tNotes\tTitle\tPubMed ID\n1999.0\tSleep  fell.\t\tTea, hot\t7.0\n\n",
        'id, title, abstract, date\rPMID:7, "Tea, hot", "Sleep\nfell.", 31/12/1999',
    ],
)
@pytest.mark.parametrize("compress", [bytes, gzip.compress])
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, text, compress):
    (tmp_path / "table").write_bytes(compress(text.encode()))
    assert [record[:5] for record in articles(tmp_path / "table")] == [("PMID:7", 7, "Tea, hot", "Sleep fell.", 1999)]


@given(st.lists(st.text(st.characters(codec="utf-8")).filter(tidy), min_size=1, max_size=4), st.sampled_from(",\t;"))
def test_any_title_survives_a_table(tmp_path_factory, titles, separator):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([("id", "title"), *enumerate(titles)])
    path = write(tmp_path_factory.mktemp("table") / "t.csv", text.getvalue())
    assert [record.title for record in articles(path)] == list(map(tidy, titles))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"id,title\n1,fine\n2,one,two\n", "line 3: this row has 3 cells"),
        (b'id,title\n1,"never closed\n2,swallowed\n', "line 2: a quoted cell"),
        (b"id,title,year\n1,t,soon\n", "line 2: 'soon' has no four-digit year"),
        (b"pmid,title\n1.23E+07,t\n", "line 2: '1.23E+07' is not a PMID"),
        (b"id,title\n,t\n", "line 2: this row needs a pmid"),
        (b"id,title\n1,a\n2,caf\xe9 noir\n", "line 3: this is not UTF-8"),
        (b"id,title\n1," + b"x " * 300_000, "line 2: a document may hold"),
        (b"PMID- 1\nTI  - t\n<html>\n", "line 3: '<html>' is not part"),
        (b"<PubmedArticleSet>\n<PubmedArticle>\n<Medl", "line 3: the XML is cut short"),
        (
            gzip.compress(b"id,title\n" + b"".join(b"%d,t\n" % n for n in range(50_000)))[:-500],
            "gzip data is cut short",
        ),
        (b"<html>Not found</html>", "nothing here is a source"),
    ],
    ids=range(11),
)
def test_bad_input_names_the_file_and_the_line(tmp_path, content, message):
    (tmp_path / "bad").write_bytes(content)
    with pytest.raises(InputError) as raised:
        batches(tmp_path / "bad")
    assert str(raised.value).startswith(str(tmp_path / "bad"))
    assert message in str(raised.value)


def test_a_folder_skips_files_of_no_known_kind(tmp_path):
    table, notes = write(tmp_path / "a.csv", "id,title\n1,t\n"), write(tmp_path / "README", "Notes")
    assert find_sources([tmp_path]) == ({table: "documents"}, [notes])


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("list.txt", "APOE\nTREM2\n"),
        ("list.txt", "\ufeff# mine\r\n APOE \r\n\r\nTREM2"),
        ("list.txt", "Gene\nAPOE\nTREM2\n"),
        ("list.txt", "APOE\t0.1\nTREM2\t0.2\n"),
        ("list.csv", "1,APOE\n2,TREM2\n"),
        ("list.csv", "APOE,TREM2\n"),
        ("list.csv", '"APOE",0.1\nTREM2,0.2\n'),
        ("list.csv", "Screen 4;\n\nfold;Gene Symbol\n2,5;APOE\n;\n1,5;TREM2\n"),
    ],
)
def test_target_lists_as_people_save_them(tmp_path, name, text):
    assert [entry.text for entry in read_targets(write(tmp_path / name, text))] == ["APOE", "TREM2"]


def test_a_plain_list_keeps_commas_and_late_header_words(tmp_path):
    entries = read_targets(write(tmp_path / "list.txt", "Receptors, CCR5\nGenes\nIron\n"))
    assert [entry[:2] for entry in entries] == [(1, "Receptors, CCR5"), (2, "Genes"), (3, "Iron")]


def test_pairs_need_both_ends(tmp_path):
    assert read_pairs(write(tmp_path / "p.csv", "C;A\nx;y\n")) == [((2, "y", {}), (2, "x", {}))]
    with pytest.raises(InputError, match="line 2: this row lacks"):
        read_pairs(write(tmp_path / "p.csv", "a,c\nx,\n"))
