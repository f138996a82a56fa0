import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from loaders.files import InputError
from loaders.tables import cell_text
from loaders.term_lists import read_pairs, read_targets
from tests.support import write


@pytest.fixture
def read(tmp_path):
    return lambda name, text, **options: read_targets(write(tmp_path / name, text), **options)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("list.txt", "APOE\nTREM2\n"),
        ("list.txt", "\ufeff# mine\r\n APOE \r\n\r\nTREM2"),
        ("list.txt", "Gene\nAPOE\nTREM2\n"),
        ("list.txt", "# genes\nAPOE,\nTREM2\n"),
        ("list.txt", "```\nAPOE\nTREM2\n```\n"),
        ("list.txt", "APOE\t0.1\nTREM2\t0.2\n"),
        ("list.txt", "APOE,0.1\nTREM2,0.2\n"),
        ("list.txt", "APOE\tNA\nTREM2\t0.2\n"),
        ("list.txt", "APOE\tgene\nTREM2\tgene\n"),
        ("list.txt", "#p\tgene\n0.1\tAPOE\n# and\n0.2\tTREM2\n"),
        ("list.txt", "logFC\tp\nAPOE\t1\t0.1\nTREM2\t2\t0.2\n"),
        ("list.csv", "1,APOE\n2,TREM2\n"),
        ("list.csv", "APOE,TREM2\n"),
        ("list.csv", "APOE;0,1\nTREM2;0,2\n"),
        ("list.csv", '"APOE",0.1\nTREM2,0.2\n'),
        ("list.csv", '"","logFC"\n"APOE",1\n"TREM2",2\n'),
        ("list.csv", "#,Gene\n#1,APOE\n#2,TREM2\n"),
        ("list.csv", "gene,\nAPOE,\nTREM2,\n"),
        ("list.csv", "Marker name,p\nAPOE,1\nTREM2,2\n"),
        ("list.csv", "Screen 4;\n\nfold;Gene Symbol\n2,5;APOE\n;\n1,5;TREM2\n"),
        ("list.csv", "Genes\n\nName,K. Abe\nfold,p,symbol\n2,0,APOE\n1,0,TREM2\n"),
    ],
)
def test_target_lists_as_people_save_them(read, name, text):
    assert [entry.text for entry in read(name, text)] == ["APOE", "TREM2"]


@pytest.mark.parametrize(
    ("name", "text", "terms"),
    [
        ("list.txt", "Receptors, CCR5\nGenes\nIron\n", ["Receptors, CCR5", "Genes", "Iron"]),
        ("list.csv", "Receptors, CCR5\nIron\n", ["Receptors, CCR5", "Iron"]),
        ("list.txt", "APOE, TREM2, APP\n", ["APOE", "TREM2", "APP"]),
        ("list.txt", "HIV ASSOCIATED DEMENTIA\n", ["HIV ASSOCIATED DEMENTIA"]),
        ("list.txt", "348\n54209\n", ["348", "54209"]),
        ("list.txt", "348\tlipid\n54209\tglia\n", ["348", "54209"]),
        ("list.txt", "HGNC ID\n613\nHGNC:620\n", ["HGNC:613", "HGNC:620"]),
        ("list.csv", "ensembl_id,symbol\nENSG1,APOE\nENSG2,NA\nENSG3,\n", ["APOE", "ENSG2", "ENSG3"]),
        ("list.csv", "id,type\nAPOE,gene\nIron,chemical\n", ["id", "APOE", "Iron"]),
        ("list.txt", "1,2-diol\n1,25-dihydroxyvitamin D\n", ["1,2-diol", "1,25-dihydroxyvitamin D"]),
        ("list.txt", "APOE\n#N/A\n", ["APOE", "#N/A"]),
    ],
)
def test_what_counts_as_a_term(read, name, text, terms):
    assert [entry.text for entry in read(name, text)] == terms


def test_other_columns_get_distinct_names_and_gaps_keep_their_line(read):
    text = 'p,gene,p,,\n1,APOE,"2\n# more",3,\n\n4,,5\n'
    assert read("list.csv", text, with_gaps=True) == [
        (2, "APOE", {"p": "1", "p_3": "2 # more", "column_4": "3"}),
        (5, "", {"p": "4", "p_3": "5", "column_4": ""}),
    ]
    assert [entry.line for entry in read("list.csv", text)] == [2]


@given(st.lists(st.text(st.characters(codec="utf-8")), min_size=1, max_size=4), st.sampled_from(",\t;"))
def test_any_remark_is_carried(tmp_path_factory, remarks, separator):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([("gene", "remark"), *(("APOE", remark) for remark in remarks)])
    entries = read_targets(write(tmp_path_factory.mktemp("list") / "t.csv", text.getvalue()))
    assert [entry.extras["remark"] for entry in entries] == list(map(cell_text, remarks))


def test_pairs_need_both_ends(tmp_path):
    assert read_pairs(write(tmp_path / "p.csv", "C;A;why\nx;y;z\n")) == [((2, "y", {}), (2, "x", {"why": "z"}))]
    with pytest.raises(InputError, match="line 2: this row lacks"):
        read_pairs(write(tmp_path / "p.csv", "a,c\nx,\n"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("APOE\n" + "a" * 1_000_000, "line 2: a term may have"),
        ("gene" + "\tx" * 5_000, "line 1: a table may have 5,000 columns"),
        ("gene" + "\tx" * 4_000 + "\nAPOE" * 6_000, "a list may have 20,000,000 cells"),
    ],
    ids=["term", "columns", "cells"],
)
def test_a_list_past_the_limits_is_refused(read, text, message):
    with pytest.raises(InputError, match=message):
        read("list.txt", text)
