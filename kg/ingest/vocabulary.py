"""The vocabularies as a whole: merging new records with stored ones, and the lexicon that follows."""

import hashlib
from collections.abc import Iterable
from pathlib import Path

from kg.store.graph import Graph
from kg.store.tables import CONCEPTS, VocabularyChange, table
from kg.text.gene_products import genes_of_products
from kg.text.lexicon_builder import build_lexicon
from loaders.records import ConceptRecord


class Vocabulary:
    def __init__(self, graph: Graph | None, new_records: Iterable[ConceptRecord] = ()) -> None:
        rows = graph.stream("load/vocabulary") if graph else ()
        self._stored = {
            record[0]: (ConceptRecord._make(record), gene, sorted(parents)) for record, gene, parents in rows
        }
        records = {concept: stored[0] for concept, stored in self._stored.items()}
        for record in new_records:
            rival = records.get(record.id)
            if rival is None or _precedence(record) > _precedence(rival):
                records[record.id] = record
        self.records = [records[concept] for concept in sorted(records)]
        self.genes = genes_of_products(self.records)
        content = hashlib.sha256()
        for record in self.records:
            content.update(repr(tuple(record)).encode())
        self.digest = content.hexdigest()[:20]

    def change(self) -> VocabularyChange:
        """What the graph lacks."""
        owners = {number: record.id for record in self.records for number in record.tree_numbers}
        concepts, parents = [], {}
        for record in self.records:
            stored_record, stored_gene, stored_parents = self._stored.get(record.id, (None, None, []))
            gene = self.genes.get(record.id)
            if (record, gene) != (stored_record, stored_gene):
                concepts.append((*record, gene))
            above = {owners.get(number.rpartition(".")[0]) for number in record.tree_numbers}
            its_parents = sorted(parent for parent in above if parent and parent != record.id)
            if its_parents != stored_parents:
                parents[record.id] = its_parents
        return VocabularyChange(table(concepts, CONCEPTS), parents)

    def build_lexicon(self, folder: Path) -> None:
        build_lexicon(folder, self.records, self.genes)


def _precedence(record: ConceptRecord) -> tuple[object, ...]:
    return record.revised, len(record.synonyms), len(record.tree_numbers), record
