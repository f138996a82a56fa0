"""The event measures of paths, from the MeSH terms of each step's articles."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module

import numpy as np

from kg.discovery.chains import Chain
from kg.discovery.inquiry import Inquiry
from kg.discovery.steps import Step

EVENT_MEASURES = ("r_avg", "r_max", "r_tfidf")


def event_measures(chains: Sequence[Chain], inquiry: Inquiry) -> list[tuple[float, ...]]:
    """The values of EVENT_MEASURES for each path."""
    thesaurus = inquiry.thesaurus
    keys = {key for chain in chains for step in (chain.first, chain.second) for key in step.sample}
    with ThreadPoolExecutor(1) as meanwhile:
        meanwhile.submit(import_module, "kg.scoring.events")  # slow, and Neo4j works on the other core
        rows = inquiry.literature.graph.read("paths/headings", keys=sorted(keys))
    from kg.scoring.events import Event, compare_events

    headings = {key: [thesaurus.rows[term] for term in terms if term in thesaurus.rows] for key, terms in rows}
    events: dict[tuple[int, ...], Event] = {}

    def event(step: Step) -> Event:
        sample = tuple(step.sample)
        if sample not in events:
            terms = np.array([term for key in sample for term in headings.get(key, ())], np.int64)
            events[sample] = Event(0, *np.unique(terms, return_counts=True))
        return events[sample]

    return [
        compare_events(event(chain.first), event(chain.second), thesaurus.hierarchy, thesaurus.rarity)[:3]
        for chain in chains
    ]
