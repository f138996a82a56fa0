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
        (b"id,title,year\n1,t,1905-06-27\n", "line 2: '1905-06-27' looks like a year or date that a spreadsheet"),
        (b"id,title,year\n1,t,20455\n", "line 2: '20455' looks like a year or date that a spreadsheet"),
        (b"PMID- 1\nOWN - NLM\nTI  - Tea an", "line 1: this record is cut short"),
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
    ids=range(14),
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


def test_pubmeds_csv_export_gives_the_year_and_erases_nothing(tmp_path):
    export = write(
        tmp_path / "csv-tea-set.csv",
        "\ufeffPMID,Title,Authors,Citation,First Author,Journal/Book,Publication Year,Create Date,PMCID,NIHMS ID,DOI\n"
        '"7","Tea","Abe K, Li W.","J Tea. 1999;1:2.","Abe K","J Tea","1999","2001/01/05","","","10.1000/x"\n',
    )
    assert [record[:5] for record in articles(export)] == [("PMID:7", 7, "Tea", "", 1999)]
    assert documents(export, write(tmp_path / "a.nbib", "PMID- 7\nTI  - Tea\nAB  - Less.\n"))["7"][3:5] == (
        "Less.",
        1999,
    )


@pytest.mark.parametrize(
    "cell",
    ["31234560.0", "31.234.560", "31\u00a0234\u00a0560", "3.1234560E+07", "https://pubmed.ncbi.nlm.nih.gov/31234560/"],
)
def test_a_pmid_as_spreadsheets_write_it(tmp_path, cell):
    assert articles(write(tmp_path / "a.csv", f"pmid;title\n{cell};t\n"))[0].pmid == 31234560


def test_a_row_with_no_pmid_is_named_by_its_doi(tmp_path):
    table = write(
        tmp_path / "a.csv", "Title,DOI,PubMed ID\na,10.1000/A,7\nb,https://doi.org/10.1000/B,\nc,10.1000/c,0\n"
    )
    assert [record.id for record in articles(table)] == ["PMID:7", "DOI:10.1000/b", "DOI:10.1000/c"]


def test_tabs_without_quoting_keep_a_leading_quotation(tmp_path):
    table = write(tmp_path / "a.tsv", 'id\ttitle\n1\t"Sticky" cells\n\ufeffid\ttitle\n2\tMu\u0308ller glia\n')
    assert [(record.id, record.title) for record in articles(table)] == [("1", '"Sticky" cells'), ("2", "Müller glia")]


def test_an_nbib_cut_anywhere_in_its_last_record_is_refused(tmp_path):
    first, last = (
        f"PMID- {n}\nOWN - NLM\nTI  - Tea\nAB  - Sleep\n      fell.\nEDAT- 2020/01/01\nSO  - J Tea.\n\n"
        for n in (1, 22)
    )
    for length in range(1, len(last.partition("EDAT")[0]) + 5):
        with pytest.raises(InputError, match=r"line \d+: "):
            batches(write(tmp_path / "a.nbib", first + last[:length]))
    assert [record.abstract for record in articles(write(tmp_path / "a.nbib", first + last[:-6]))] == [
        "Sleep fell."
    ] * 2
