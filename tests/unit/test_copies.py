from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kg.ingest.copies import merged, require_one_document, settle
from loaders.files import InputError
from loaders.records import ArticleRecord

EMPTY = ArticleRecord("PMID:1", 1, "", "", None, [])
copies = st.builds(
    EMPTY._replace,
    title=st.sampled_from(["", "a", "b"]),
    abstract=st.sampled_from(["", "short", "a longer one"]),
    year=st.sampled_from([None, 1999, 2000]),
    version=st.integers(1, 2),
    revised=st.sampled_from([0, 20200101, 20210101]),
    retracted=st.booleans(),
    deleted=st.booleans(),
)


@given(st.lists(copies, min_size=1, max_size=6), st.randoms())
def test_copies_settle_the_same_in_any_order_and_any_number_of_loads(records, random):
    stored = []
    for record in random.sample(records * 2, 2 * len(records)):
        stored = settle([*stored, record])
    assert stored == settle(records)


def test_a_later_revision_replaces_and_a_table_row_fills_gaps():
    first = EMPTY._replace(title="first", headings=["D1|Old"], year=2001, revised=20200101)
    second = EMPTY._replace(title="second", year=2002, revised=20210101)
    row = EMPTY._replace(title="typed", abstract="only here")
    assert merged(settle([row, second, first])) == second._replace(abstract="only here")


def test_two_documents_under_one_own_id_are_refused_until_one_has_a_higher_version():
    old = ArticleRecord("mine", None, "one long title", "", None, [])
    new = old._replace(title="another", line=4)
    with pytest.raises(InputError, match=r"b\.csv, line 4: the id 'mine' has another title in the graph"):
        require_one_document([(new, Path("b.csv"))], [old])
    require_one_document([(new._replace(version=2), Path("b.csv"))], [old])
    assert merged(settle([old, new._replace(version=2)])).title == "another"


def test_two_exports_of_one_paper_are_not_refused():
    paper = ArticleRecord("DOI:10.1/x", None, "A title", "", None, [])
    require_one_document([(paper._replace(title="A Title.", abstract="Text"), Path("b.ris"))], [paper])
    assert merged(settle([paper, paper._replace(abstract="Text")])).abstract == "Text"
