"""An explanation for the terminal."""

from collections.abc import Iterator
from typing import TextIO

from rich.console import Console
from rich.text import Text

from kg.evidence.edges import Edge
from kg.evidence.explanation import Explanation
from kg.evidence.region import Region
from kg.progress import counted, printable

WIDTH = 110
SHOWN_TOPICS = 5
SHOWN_SIGNALS = 6
_A, _B, _C = "bold blue", "bold magenta", "bold yellow"

Line = tuple[int, Text]  # its indent and text


def print_explanation(explanation: Explanation, stream: TextIO) -> None:
    console = Console(file=stream, highlight=False, width=None if stream.isatty() else WIDTH)
    width = min(console.width, WIDTH)
    for indent, text in _lines(explanation, coloured=console.color_system is not None and not console.no_color):
        # A broken address could not be clicked.
        for line in [text] if "https://" in text.plain else text.wrap(console, max(width - indent, 20)):
            line.rstrip()
            console.print(Text(" " * indent) + line if line else "", soft_wrap=True)


def _line(indent: int, text: str, style: str = "") -> Line:
    return indent, Text(printable(text), style)


def _heading(text: str) -> list[Line]:
    return [_line(0, ""), _line(0, text, "bold")]


def _lines(pair: Explanation, *, coloured: bool) -> Iterator[Line]:
    yield _line(0, f"{pair.a.name} and {pair.c.name}: {pair.status}", "bold")
    yield _line(0, pair.verdict)
    yield _line(0, f"In PubMed: {pair.pubmed_url}")
    if pair.known.quotes:
        yield from _heading("What is already known")
        yield from _edge(pair.known, "Both", (_A, _C), coloured)
    yield from _heading(f"Linking terms ({len(pair.links)} of {pair.paths.total:,})")
    if not pair.links:
        yield _line(2, pair.paths.empty_reason)
    for path, with_a, with_c in pair.links:
        yield _line(0, "")
        yield _line(0, f"{path['rank']}. {path['b_name']} ({path['b_kind'].lower()}, score {path['score']:.2g})", _B)
        yield from _edge(with_a, f"With {pair.a.name}", (_A, _B), coloured)
        yield from _edge(with_c, f"With {pair.c.name}", (_C, _B), coloured)
    if pair.region:
        yield from _region(pair, pair.region)


def _edge(edge: Edge, title: str, styles: tuple[str, str], coloured: bool) -> Iterator[Line]:
    counts = ", ".join(f"{closeness} {articles:,}" for closeness, articles in edge.counts.items())
    sample = f" in a sample of {edge.read}" * (edge.read < edge.articles)
    yield _line(3, f"{title}: {counted(edge.articles, 'article')}" + f" ({counts}{sample})" * bool(counts))
    for each in edge.predicates:
        marks = " [denial]" * each.negated + " [contradicted]" * each.contradicted
        yield _line(5, f"{each.text} ({counted(each.articles, 'article')}){marks}", "red" if marks else "")
    for quote in edge.quotes:
        text = Text()
        for piece, side in quote.pieces():
            marked = f"[[{piece}]]" if side and not coloured else piece
            text.append(printable(marked), side and styles[side == "y"])
        if text:
            yield 5, text
        facts = [
            str(quote.year or "no year"),
            quote.claim or quote.closeness,
            quote.warning,
            quote.url or quote.article,
        ]
        yield _line(7, ", ".join(filter(None, facts)), "dim")


def _region(pair: Explanation, region: Region) -> Iterator[Line]:
    yield from _heading(f"Score: {region.measures['score']:.4g} (it orders targets, and is no probability)")
    yield _line(3, f"It uses {region.origin}. Its largest signals:")
    for name, value in sorted(region.signals.items(), key=lambda signal: -abs(signal[1]))[:SHOWN_SIGNALS]:
        yield _line(3, f"{value:+.2f}  {name}: {region.descriptions[name]}")
    yield _line(
        3, "; ".join(f"{name}={value:.3g}" for name, value in region.measures.items() if name != "score"), "dim"
    )
    yield from _heading(f"The topics most like both ({len(region.topics)} in {counted(region.articles, 'article')})")
    for topic in region.topics[:SHOWN_TOPICS]:
        yield _line(3, f"Topic {topic.number}: {'; '.join(topic.words)}")
    yield from _heading("The chain of topics from A to C")
    yield _line(3, pair.a.name, _A)
    for number in region.chain:
        yield _line(3, f"> Topic {number}: {'; '.join(region.topics[number - 1].words)}")
    yield _line(3, f"> {pair.c.name}", _C)
