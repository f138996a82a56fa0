"""PubMed XML: baseline and update files, and efetch replies."""

import re
from collections.abc import Iterator

from loaders.citation import best_title, earliest_year, parse_pmid, within_limit
from loaders.files import InputError, SourceFile
from loaders.records import ArticleRecord, Heading, Record, pubmed_id
from loaders.xml_stream import Element, date_of, elements, text_of

RETRACTED_PUBLICATION = "D016441"
END_OF_TIME = 99991231
_RELEASE = re.compile(r"pubmed(\d\d)n(\d{4})")


def recognises(head: str) -> bool:
    return "<PubmedArticleSet" in head


def read(source: SourceFile) -> Iterator[Record]:
    numbered = _RELEASE.search(source.path.name)
    release = int(numbered[1] + numbered[2]) if numbered else 0
    newest = 0
    for element in elements(source, "PubmedArticleSet", "PubmedArticle", "PubmedBookArticle", "DeleteCitation"):
        if element.tag == "DeleteCitation":
            # A deletion has no date of its own. It closes its file, so it is as new as the newest record.
            for pmid in element.iterfind("PMID"):
                notice = _identified(pmid, source)
                yield notice._replace(revised=newest or END_OF_TIME, release=release, deleted=True)
            continue
        is_book = element.tag == "PubmedBookArticle"
        citation = element.find("BookDocument" if is_book else "MedlineCitation")
        number = None if citation is None else citation.find("PMID")
        if citation is None or number is None:
            raise InputError(source.path, "a record has no PMID. Export the file again.", element.sourceline)
        record = (_book if is_book else _article)(citation, _identified(number, source))
        newest = max(newest, record.revised)
        yield within_limit(record._replace(release=release), source.path, element.sourceline)


def _identified(element: Element, source: SourceFile) -> ArticleRecord:
    pmid = parse_pmid(text_of(element), source.path, element.sourceline)
    version = element.get("Version", "")
    return ArticleRecord(pubmed_id(pmid), pmid, "", "", None, [], version=int(version) if version.isdecimal() else 1)


def _article(citation: Element, record: ArticleRecord) -> ArticleRecord:
    published = "Article/Journal/JournalIssue/PubDate/"
    return record._replace(
        title=best_title(
            text_of(citation.find("Article/ArticleTitle")), text_of(citation.find("Article/VernacularTitle"))
        ),
        abstract=_abstract(citation.find("Article/Abstract")) or _other_abstract(citation),
        year=earliest_year(
            citation.findtext(published + "Year") or citation.findtext(published + "MedlineDate"),
            citation.findtext("Article/ArticleDate/Year"),
        ),
        headings=[heading.pack() for heading in _headings(citation)],
        retracted=_is_retracted(citation),
        revised=date_of(citation.find("DateRevised")),
    )


def _book(document: Element, record: ArticleRecord) -> ArticleRecord:
    return record._replace(
        title=best_title(text_of(document.find("ArticleTitle")), text_of(document.find("Book/BookTitle"))),
        abstract=_abstract(document.find("Abstract")),
        year=earliest_year(document.findtext("Book/PubDate/Year") or document.findtext("Book/PubDate/MedlineDate")),
        revised=date_of(document.find("DateRevised")),
    )


def _abstract(abstract: Element | None) -> str:
    if abstract is None:
        return ""
    return " ".join(filter(None, map(text_of, abstract.iterchildren("AbstractText"))))


def _other_abstract(citation: Element) -> str:
    english = (other for other in citation.iterchildren("OtherAbstract") if other.get("Language", "eng") == "eng")
    return _abstract(next(english, None))


def _headings(citation: Element) -> Iterator[Heading]:
    for listing in citation.iterchildren("MeshHeadingList", "ChemicalList", "SupplMeshList"):
        for entry in listing:
            term = next(entry.iter("DescriptorName", "NameOfSubstance", "SupplMeshName"), None)
            if term is not None:
                major = any(part.get("MajorTopicYN") == "Y" for part in entry)
                yield Heading(term.get("UI", ""), text_of(term), major)


def _is_retracted(citation: Element) -> bool:
    return any(kind.get("UI") == RETRACTED_PUBLICATION for kind in citation.iter("PublicationType")) or any(
        link.get("RefType") == "RetractionIn" for link in citation.iter("CommentsCorrections")
    )
