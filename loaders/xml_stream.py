"""Streaming the records of a large XML file in constant memory."""

from collections.abc import Iterator

from lxml import etree

from loaders.files import InputError, SourceFile, tidy

Element = etree._Element


def elements(source: SourceFile, root: str, *tags: str) -> Iterator[Element]:
    """Yield each element with one of the tags. DTDs are not fetched and entities are not expanded."""
    parser = etree.iterparse(
        source.stream, tag=tags, resolve_entities=False, load_dtd=False, no_network=True, remove_comments=True
    )
    try:
        for _, element in parser:
            yield element
            element.clear()
            while element.getprevious() is not None and (parent := element.getparent()) is not None:
                del parent[0]
    except etree.XMLSyntaxError as error:
        problem = f"the XML is cut short or damaged ({error.msg}). Get the file again."
        raise InputError(source.path, problem, error.lineno) from None
    found = "" if parser.root is None else str(parser.root.tag)
    if found != root:
        raise InputError(source.path, f"expected <{root}> and found <{found}>. Check the file's kind.")


def text_of(element: Element | None) -> str:
    """All the text in an element, inline markup flattened."""
    if element is None:
        return ""
    return tidy("".join(map(str, element.itertext())) if len(element) else element.text)


def date_of(element: Element | None) -> int:
    """A Year/Month/Day element as YYYYMMDD, or 0."""
    if element is None:
        return 0
    parts = {child.tag: int(text) for child in element if (text := tidy(child.text)).isdecimal()}
    return parts.get("Year", 0) % 10_000 * 10_000 + parts.get("Month", 0) % 100 * 100 + parts.get("Day", 0) % 100
