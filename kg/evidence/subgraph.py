"""A result as a small graph, and that graph as GraphML for Cytoscape."""

import io
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from lxml import etree

_NAMESPACE = "http://graphml.graphdrawing.org/xmlns"
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_OF_THE_PATH = re.compile(r"(a|b|c|ab|bc)(_(name|kind|articles|predications))?")

Facts = dict[str, Any]


@dataclass
class Subgraph:
    nodes: dict[str, Facts] = field(default_factory=dict)  # by concept id
    edges: dict[tuple[str, str, str], Facts] = field(default_factory=dict)  # by source, type and target


def subgraph_of(rows: Iterable[Mapping[str, Any]]) -> Subgraph:
    """From the rows of paths or of a ranking. A pair's hypothesis has the facts of its first row."""
    graph = Subgraph()
    for row in (row for row in rows if row["rank"] is not None):
        is_path = "ab_articles" in row and "status" not in row
        for end in "abc" if is_path else "ac":
            facts = {name: row.get(f"{end}_{name}") for name in ("name", "kind", "articles")}
            graph.nodes.setdefault(row[end], facts | {"role": end.upper()})
        for step in ("ab", "bc") if is_path else ():
            articles, predications = row[f"{step}_articles"], row[f"{step}_predications"]
            key = (row[step[0]], "CO_OCCURS" if articles else "PREDICATION", row[step[1]])
            graph.edges.setdefault(key, {"articles": articles, "predications": predications})
        facts = {name: value for name, value in row.items() if not _OF_THE_PATH.fullmatch(name)}
        graph.edges.setdefault((row["a"], "HYPOTHESIS", row["c"]), facts)
    return graph


def graphml(graph: Subgraph) -> str:
    root = etree.Element("graphml", xmlns=_NAMESPACE)
    body = etree.Element("graph", id="kg", edgedefault="directed")
    nodes = [({"id": node}, {"concept": node} | facts) for node, facts in graph.nodes.items()]
    # Cytoscape calls an edge's type its interaction.
    edges = [({"source": x, "target": y}, facts | {"interaction": kind}) for (x, kind, y), facts in graph.edges.items()]
    for tag, elements in (("node", nodes), ("edge", edges)):
        values: dict[str, list[Any]] = {}
        for _, facts in elements:
            for name, value in facts.items():
                values.setdefault(name, []).extend([] if value is None else [value])
        keys = {name: f"{tag}{number}" for number, name in enumerate(values) if values[name]}
        for name, key in keys.items():
            declared = {"id": key, "for": tag, "attr.name": _text(name), "attr.type": _type(values[name])}
            etree.SubElement(root, "key", declared)
        for attributes, facts in elements:
            element = etree.SubElement(body, tag, {name: _text(value) for name, value in attributes.items()})
            for name, value in facts.items():
                if value is not None:
                    etree.SubElement(element, "data", key=keys[name]).text = _text(value)
    root.append(body)
    page = io.BytesIO()
    etree.ElementTree(root).write(page, encoding="UTF-8", xml_declaration=True, pretty_print=True)
    return page.getvalue().decode()


def _type(values: list[Any]) -> str:
    types = set(map(type, values))
    return "int" if types == {int} else "double" if types <= {int, float} else "string"


def _text(value: Any) -> str:
    return _NOT_XML.sub(" ", "; ".join(value) if isinstance(value, list) else str(value))
