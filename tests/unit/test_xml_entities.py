"""No DTD or entity is fetched or expanded, and none hides text."""

import select
import socket

import pytest

from loaders.files import InputError
from loaders.sources import read_batches
from tests.support import pubmed_article, write

NESTED = '<!ENTITY n0 "ha">' + "".join(f'<!ENTITY n{n + 1} "{f"&n{n};" * 10}">' for n in range(9))


@pytest.fixture
def read(tmp_path):
    """Reads an article whose DOCTYPE may point at a local file or at a listener, which must stay untouched."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        places = {
            "url": f"http://127.0.0.1:{listener.getsockname()[1]}/a.dtd",
            "file": write(tmp_path / "a.dtd", '<!ENTITY e "private"><!ATTLIST PMID Version CDATA "9">').as_uri(),
        }

        def articles(doctype, old="", new=""):
            body = pubmed_article(1, "Tea and sleep", headings=[("D1", "Tea")]).replace(' Version="1"', "")
            text = (
                f"<!DOCTYPE PubmedArticleSet {doctype.format(**places)}>\n<PubmedArticleSet>\n{body}</PubmedArticleSet>"
            )
            path = write(tmp_path / "a.xml", text.replace(old, new, 1))
            return [record for batch in read_batches(path, "pubmed") for record in batch.articles]

        yield articles
        assert select.select([listener], [], [], 0)[0] == []


@pytest.mark.parametrize("doctype", ['SYSTEM "{url}"', 'PUBLIC "-//NLM//DTD" "{file}"'])
def test_a_dtd_is_accepted_and_not_read(read, doctype):
    (record,) = read(doctype, " and ", " <?page 2?>&amp;<!-- or --> &#946; ")
    assert (record.title, record.version) == ("Tea & β sleep", 1)


@pytest.mark.parametrize(
    "doctype",
    [
        '[<!ENTITY e SYSTEM "{url}">]',
        '[<!ENTITY e SYSTEM "{file}">]',
        '[<!ENTITY % p SYSTEM "{url}"> %p;]',
        '[<!ENTITY % p SYSTEM "{file}"> %p;]',
        '[<!ENTITY e "private">]',
        f'[{NESTED}<!ENTITY e "&n9;">]',
        'SYSTEM "{file}"',
        "",
    ],
    ids=range(8),
)
@pytest.mark.parametrize(
    ("old", "new"),
    [(" and ", " &e; "), ("2000", "20&e;"), ('"D1"', '"D&e;"'), ("</PubmedArticleSet>", "&e;</PubmedArticleSet>")],
    ids=["title", "year", "attribute", "between records"],
)
def test_a_file_that_needs_an_entity_is_refused(read, doctype, old, new):
    with pytest.raises(InputError, match="never expands XML entities") as raised:
        read(doctype, old, new)
    assert "private" not in str(raised.value)
