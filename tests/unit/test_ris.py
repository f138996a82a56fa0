import pytest

from kg.ingest.copies import merged, settle
from loaders import ris
from loaders.citation import names_a_paper
from loaders.files import InputError, open_source
from loaders.records import Skipped
from tests.support import write

TITLE = "Tea and sleep in night nurses"


def record(*lines, title=TITLE):
    return "\n".join(["TY  - JOUR", f"TI  - {title}", *lines, "ER  - ", ""])


@pytest.fixture
def read(tmp_path):
    def records(text):
        assert ris.recognises(text)
        with open_source(write(tmp_path / "a.ris", text)) as source:
            return list(ris.read(source))

    return records


@pytest.mark.parametrize(
    "text",
    [
        record("AB  - Sleep fell. It rose again.", "PY  - 2021/03/15/"),
        record("AB  - Sleep fell.", "It rose again.", "PY  - 2021", "Y2  - 2019").replace("\n", "\r\n"),
        f"Provider: Ovid\n\n1.\nTY  - JOUR\nT1  - {TITLE}\nN2  - Sleep fell.\n\n  It rose again.\nY1 - 2021\nER  -",
    ],
)
def test_exports_of_different_programs_read_alike(read, text):
    assert [found[2:5] for found in read(text)] == [(TITLE, "Sleep fell. It rose again.", 2021)]


@pytest.mark.parametrize(
    ("lines", "pmid"),
    [
        (["AN  - 77", "DB  - PubMed"], 77),
        (["AN  - 77", "DP  - NLM"], 77),
        (["AN  - 77", "DB  - Ovid MEDLINE(R)", "DP  - Ovid Technologies"], 77),
        (["AN  - 5", "DB  - Embase", "UR  - https://pubmed.ncbi.nlm.nih.gov/77/"], 77),
        (["L2  - http://www.ncbi.nlm.nih.gov/pubmed/77"], 77),
        (["AN  - 77"], None),
        (["AN  - 77", "DP  - PubMed Central"], None),
        (["AN  - 77", "DB  - Embase", "DB  - Medline"], None),
        (["UR  - https://www.ncbi.nlm.nih.gov/pmc/articles/77/"], None),
    ],
)
def test_a_number_is_a_pmid_only_if_it_comes_from_pubmed(read, lines, pmid):
    assert [found.pmid for found in read(record(*lines))] == [pmid]


@pytest.mark.parametrize(
    ("first", "second"),
    [("DO  - 10.1000/AB.1", "UR  - https://doi.org/10.1000%2Fab.1"), ("AU  - Abe, Kim", "A1  - Abe K")],
)
def test_two_exports_of_a_paper_are_one(read, first, second):
    copies = read(record(first, "PY  - 2021") + record(second, "PY  - 2021", "AB  - Less.", title=f"{TITLE.upper()}."))
    assert copies[0].id == copies[1].id
    assert names_a_paper(copies[0].id)
    assert merged(settle(copies)).abstract == "Less."


def test_papers_with_a_common_title_stay_apart(read):
    text = record("AB  - On tea.", title="Reply") + record("AB  - On zinc.", title="Reply") + record(title="")
    first, second, empty = read(text)
    assert first.id != second.id
    assert isinstance(empty, Skipped)


@pytest.mark.parametrize("after", ["", "\n" + record()])
def test_a_record_without_its_end_is_refused(read, after):
    with pytest.raises(InputError, match="line 4: this record is cut short"):
        read(record() + "TY  - JOUR\nTI  - Tea an" + after)
