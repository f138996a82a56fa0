"""UMLS, SemMedDB, PubTator3, iCite and corrections, in the graph."""

import random

import pytest

from kg.ingest import predications, vocabulary
from tests.layouts import MAGNESIUM, citation, conso, csv_text, predication, write_semmeddb, write_umls
from tests.support import pubmed_article, shared, write, write_pubmed, write_vocabularies

RELATIONS = """1\ttreat\tDisease|MESH:D900005\tChemical|MESH:D900006
600\ttreat\tChemical|MESH:D900006\tDisease|MESH:D900005
601\tassociate\tGene|700002;700001\tDisease|MESH:D900014
602\tassociate\tSpecies|700002\tDisease|MESH:D900014
603\tassociate\tGene|11816\tDisease|MESH:D900014
604\tcause\tDNAMutation|tmVar:c|SUB|A|1|G;HGVS:c.1A>G\tDisease|MESH:D900014
"""
ANNOTATIONS = """4\tGene\t700002\tthe coreceptor\tGNorm2
4\tSpecies\t700001\tmice\tGNorm2
700\tGene\t700001\tAPP\tGNorm2
"""


@pytest.fixture(scope="module")
def sources(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sources")
    baseline = [
        pubmed_article(1, "Magnesium in Alzheimer dementia", year=2000),
        pubmed_article(2, "Lead and Alzheimer disease", retracted=True),
        pubmed_article(3, "Lead again"),
        pubmed_article(4, "Frostlag disorder and the coreceptor", "Increased HIV in dimlight palsy. The SDS gene."),
    ]
    corrections = "action,term,concept,kind\nadd,dimlight palsy,,disease\nadd,DLP,Dimlight palsy,\nblock,SDS,SDS,\n"
    return [
        *write_vocabularies(folder),
        *write_umls(folder),
        *write_semmeddb(folder),
        write_pubmed(folder / "baseline.xml", baseline),
        write_pubmed(folder / "update.xml", [pubmed_article(5, "Lead", revised=2021)], deleted=[3]),
        write(folder / "relation2pubtator3", RELATIONS),
        write(folder / "bioconcepts2pubtator3", ANNOTATIONS),
        write(folder / "icite.csv", 'pmid,title,citation_count\n1,"a, b",120\n4,t,\n900,t,5\n'),
        write(folder / "icite-earlier.csv", "pmid,title,citation_count\n1,t,100\n5,t,0\n"),
        write(folder / "corrections.csv", corrections),
    ]


@pytest.fixture(scope="module")
def imported(new_managed, sources):
    workspace = new_managed()
    workspace.report = workspace.load(sources)
    return workspace


def concepts(workspace, condition):
    return {
        row["c"]["id"]: dict(row["c"]) for row in workspace.cypher(f"MATCH (c:Concept) WHERE {condition} RETURN c")[1]
    }


def edges(workspace, source):
    query = "MATCH (x)-[p:PREDICATION {source: $source}]->(y) RETURN x.name AS x, y.name AS y, p"
    rows = workspace.cypher(query, {"source": source})[1]
    found = {(row["x"], "not " * row["p"]["negated"] + row["p"]["predicate"], row["y"]): row["p"] for row in rows}
    assert len(found) == len(rows)
    return found


def mentioned(workspace, pmid):
    query = "MATCH (:Article {pmid: $pmid})-[:MENTIONS]->(c) RETURN c.id AS id"
    return {row["id"] for row in workspace.cypher(query, {"pmid": pmid})[1]}


def test_one_thing_is_one_node_and_a_distinct_concept_stays_distinct(imported):
    found = concepts(imported, "c.cuis IS NOT NULL")
    assert {concept: facts["cuis"] for concept, facts in found.items()} == {
        **{f"MESH:D9000{n:02}": [f"C90000{n:02}"] for n in (5, 6, 7, 12, 13, 17)},
        "HGNC:800002": ["C9000020"],
        **{f"UMLS:C9000{n:03}": [f"C9000{n:03}"] for n in (30, 31, 40, 77, 113)},
    }
    alzheimer = found["MESH:D900005"]
    assert (alzheimer["name"], alzheimer["semantic_types"]) == ("Alzheimer Disease", ["T047"])
    assert alzheimer["synonyms"] == ["Alzheimer's Disease", "Alzheimer dementia"]
    assert (found["UMLS:C9000030"]["name"], found["UMLS:C9000030"]["kind"]) == ('Winter "finger" syndrome', "Disease")
    assert (found["UMLS:C9000113"]["kind"], found["MESH:D900013"].get("synonyms")) == ("Chemical", None)
    assert [imported.find(text)[0].id for text in ("Abate", "UMLS:C9000801")] == ["UMLS:C9000113", "MESH:D900006"]


def test_the_hierarchy_of_umls(imported):
    _, rows = imported.cypher("MATCH (x)-[:BROADER]->(y) WHERE x.id STARTS WITH 'UMLS' RETURN x.id AS x, y.id AS y")
    assert {(row["x"], row["y"]) for row in rows} == {
        ("UMLS:C9000030", "MESH:D900005"),
        ("UMLS:C9000031", "UMLS:C9000030"),
        ("UMLS:C9000113", "MESH:D900013"),
    }


def test_predications(imported):
    found = edges(imported, "semmeddb")
    assert {claim: edge["pmids"] for claim, edge in found.items()} == {
        ("Magnesium", "TREATS", "Alzheimer Disease"): [501, 1],
        ("Magnesium", "not TREATS", "Alzheimer Disease"): [502],
        ("APOE", "AFFECTS", "Alzheimer Disease"): [503],
        ("Apolipoproteins E", "AFFECTS", "Alzheimer Disease"): [503],
        ("Lead", "INHIBITS", "CCR5"): [504],
        ("Lead", "INHIBITS", "APP"): [504],
        ("NEW1", "CAUSES", "Glow fever"): [506],
    }
    treats = found["Magnesium", "TREATS", "Alzheimer Disease"]
    assert (treats["articles"], treats["years"], treats["first_year"]) == (2, [1985, 2000], 1985)
    assert treats["sentences"] == ["It did, earlier.", 'Magnesium eased "it", in part.']
    assert found["APOE", "AFFECTS", "Alzheimer Disease"].get("first_year") is None
    assert imported.report.skipped["SemMedDB predications with a broken id"] == 1
    assert imported.report.unlinked["predications about a generic concept, such as Patients"] == 2


def test_pubtator_relations_have_no_direction_and_species_are_not_genes(imported):
    aids = "Acquired Immunodeficiency Syndrome"
    assert {claim: edge["pmids"] for claim, edge in edges(imported, "pubtator").items()} == {
        ("Magnesium", "treat", "Alzheimer Disease"): [1, 600],
        ("CCR5", "associate", aids): [601],
        ("APP", "associate", aids): [601],
    }


def test_text_is_tagged_with_umls_annotations_and_corrections(imported):
    assert mentioned(imported, 1) == {"MESH:D900005", "MESH:D900006"}
    assert mentioned(imported, 4) == {"UMLS:C9000030", "HGNC:800002", "MESH:D900002", "USER:dimlight-palsy"}
    assert imported.find("DLP")[0].id == "USER:dimlight-palsy"


def test_citation_counts_are_the_latest_and_unknown_is_not_zero(imported):
    _, rows = imported.cypher("MATCH (a:Article) RETURN a.pmid AS pmid, a.citations AS citations")
    assert {row["pmid"]: row["citations"] for row in rows} == {1: 120, 2: None, 4: None, 5: 0}


@pytest.mark.parametrize("seed", [None, 1, 2])
def test_any_order_and_grouping_gives_the_same_graph(imported, sources, new_external, snapshot, monkeypatch, seed):
    monkeypatch.setattr(vocabulary, "CONCEPTS_A_PASS", 25)
    monkeypatch.setattr(predications, "ROWS_A_PASS", 9)
    order = sources[::-1] if seed is None else random.Random(seed).sample(sources, len(sources))
    workspace, size = new_external(), 2 + (seed or 0)
    for start in range(0, len(order), size):
        workspace.load(order[start : start + size])
    assert snapshot(workspace) == snapshot(imported)
    assert workspace.state().revision == imported.state().revision


def test_the_lexicon_is_rebuilt_from_the_graph(imported):
    (imported.home / "cache").rename(imported.home / "old-cache")
    assert imported.find("Frostlag disorder")[0].id == "UMLS:C9000030"


def test_editing_the_corrections_replaces_them(sources, new_external, snapshot, tmp_path):
    workspace = new_external()
    workspace.load([*sources[:2], sources[10]])
    before = snapshot(workspace)
    edited = write(
        tmp_path / "fixes.csv", "action;term;concept;kind\nADD;dimlight palsy;;Disease\nblock;HIV\nadd;x;Hnad\n"
    )
    report = workspace.load([edited])
    assert report.articles["with changed concepts"] == 1
    assert [problem.split(": ")[0] for problem in report.unapplied_corrections] == [f"{edited}, line 4"]
    assert mentioned(workspace, 4) == {"USER:dimlight-palsy", "HGNC:800010"}
    workspace.load([write(edited, "action,term\n")])
    assert snapshot(workspace) == before
    assert workspace.status()["files"] == 4


def test_a_pubtator_file_gives_articles_mentions_and_relations(sources, new_external, tmp_path):
    text = (
        "7|t|The metal and the dementing illness\n7|a|In people.\n7\t4\t9\tmetal\tChemical\tD900006\n"
        "7\t18\t35\tdementing illness\tDisease\tD900005|-1\tparts\n7\t39\t45\tpeople\tOrganismTaxon\t700001\n"
        "7\tCID\tD900006\tD900005\n7\tAssociation\t700001\tD900005\tNovel\n\n"
    )
    workspace = new_external()
    workspace.load([write(tmp_path / "a.pubtator", text), *sources[:2]])
    assert mentioned(workspace, 7) == {"MESH:D900005", "MESH:D900006"}
    assert list(edges(workspace, "pubtator")) == [("Magnesium", "CID", "Alzheimer Disease")]


def test_piped_predications_alone_and_then_with_hgnc(new_external, tmp_path):
    workspace = new_external()
    report = workspace.load([shared("cases/piped_PREDICATION.csv")])
    assert (report.rows, +report.skipped) == ({"predications": 5}, {})
    genes = "hgnc_id\tsymbol\tname\tentrez_id\nHGNC:613\tAPOE\tapolipoprotein E\t348\n"
    for apoe in ("NCBIGene:348", "HGNC:613"):
        assert set(concepts(workspace, "c.name = 'APOE'")) == {apoe}
        assert set(edges(workspace, "semmeddb")) == {
            ("Fish Oils", "TREATS", "Raynaud Disease"),
            ("Apolipoproteins E", "ASSOCIATED_WITH", "Alzheimer Disease"),
            ("APOE", "ASSOCIATED_WITH", "Alzheimer Disease"),
            ("TREM2", "AFFECTS", "Microglia"),
            *((x, "INTERACTS_WITH", y) for x in ("APP", "Amyloid beta-Protein Precursor") for y in ("SMN1", "SMN2")),
            ("Magnesium", "not TREATS", '"Ice cream" headache, recurrent'),
        }
        workspace.load([write(tmp_path / "genes.tsv", genes)])


def test_a_cut_short_mrconso_loads_nothing(new_external, kg):
    workspace = new_external()
    message = kg(workspace, "load", shared("cases/cut-short/MRCONSO.RRF"), succeeds=False).stderr
    assert "MRCONSO.RRF, line 4: this row has 15 fields, not 18" in message
    assert workspace.status()["state"] == "empty"


def test_umls_alone_gives_mesh_and_hgnc_their_nodes(new_external, tmp_path):
    rows = [
        conso("C9000050", "Genes, Glow", "MSH", "MH", "D900050"),
        conso("C9000050", "GLOW1", "HGNC", "ACR", "HGNC:800050"),
        conso("C9000051", "Heading", "MSH", "MH", "D900051"),
        conso("C9000051", "Other name", preferred=True),
    ]
    workspace = new_external()
    workspace.load([write(tmp_path / "MRCONSO.RRF", "".join(rows))])
    found = concepts(workspace, "true")
    assert {concept: (facts["name"], facts["kind"]) for concept, facts in found.items()} == {
        "HGNC:800050": ("GLOW1", "Gene"),
        "MESH:D900051": ("Heading", "Other"),
    }


def test_corpus_only_keeps_what_concerns_the_articles_until_the_whole_is_loaded(
    imported, sources, new_external, snapshot
):
    workspace = new_external()
    workspace.load(sources, corpus_only=True)
    assert set(concepts(workspace, "c.id STARTS WITH 'UMLS'")) == {"UMLS:C9000030", "UMLS:C9000040"}
    assert {claim: edge["pmids"] for claim, edge in edges(workspace, "semmeddb").items()} == {
        ("Magnesium", "TREATS", "Alzheimer Disease"): [1]
    }
    assert mentioned(workspace, 4) == mentioned(imported, 4)
    assert workspace.load(sources, corpus_only=True).files == 0
    workspace.load(sources)
    assert snapshot(workspace) == snapshot(imported)
    assert workspace.state().revision == imported.state().revision


def test_a_predication_makes_a_pair_known_or_links_it_and_a_denial_does_neither(sources, new_external, tmp_path):
    hiv, aids = ("C9000002", "HIV", "virs"), ("C9000014", "AIDS", "dsyn")
    ccr5, app, apoe, il1b = ((str(700_000 + number), "", "gngm") for number in (2, 1, 0, 3))
    claims = [("AFFECTS", ccr5, aids), ("NEG_AFFECTS", app, aids), ("CAUSES", hiv, aids), ("INHIBITS", hiv, apoe)]
    claims += [("NEG_INHIBITS", hiv, app), ("AFFECTS", il1b, (*MAGNESIUM, 0))]
    titles = ["AIDS and magnesium", "HIV", "CCR5", "The APP gene", "APOE", "IL1B and magnesium"]
    files = [
        write(tmp_path / "claims.csv", csv_text(predication(n, 900 + n, *claim) for n, claim in enumerate(claims))),
        write(tmp_path / "dates.csv", csv_text(citation(900 + n, 2005) for n in range(len(claims)))),
        write_pubmed(tmp_path / "articles.xml", [pubmed_article(n, title) for n, title in enumerate(titles, 1)]),
    ]
    workspace = new_external()
    workspace.load([*sources[:2], *files])

    def outcome(until):
        rows = workspace.rank("AIDS", targets=["CCR5", "APP", "APOE", "IL1B"], until=until).rows
        return {row["c_name"]: (row["status"], row["predication_articles"], row["via"]) for row in rows}

    unlinked = dict.fromkeys(["CCR5", "APP", "APOE", "IL1B"], ("new", 0, []))
    assert outcome(None) == unlinked | {"CCR5": ("known", 1, []), "APOE": ("new", 0, ["HIV"])}
    assert outcome(2004) == unlinked
