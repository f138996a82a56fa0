"""Generating the demo's vocabularies and articles. Every name and finding in them is made up."""

import csv
import random
from pathlib import Path
from typing import NamedTuple

ARTICLES = 600
DISEASE = "Glimmer Fever"
HIDDEN_GENE = "ZAPH1"
GENES_A_FIELD = 10
STUDIED_GENES_A_FIELD = 8


class Field(NamedTuple):
    """A made-up corner of biology."""

    disease: str
    process: str
    tissue: str
    chemical: str
    gene_family: str
    jargon: str


FIELDS = (
    Field(DISEASE, "Lantern Flux", "Wick Cells", "Luminarol", "ZAPH", "glow flicker halo ember beam spark"),
    Field("Drift Palsy", "Tide Locking", "Keel Fibers", "Brinamide", "QUOR", "swell current anchor foam wake sail"),
    Field("Moss Lung", "Spore Cycling", "Fern Ducts", "Verdantine", "XYLB", "canopy root dew leaf bark pollen"),
    Field("Echo Gout", "Chime Decay", "Bell Nodes", "Sonorium", "VEXT", "tone pitch rhythm chord hum octave"),
    Field("Frost Rash", "Rime Binding", "Sleet Glands", "Glacitol", "JORM", "thaw crystal chill flake glaze hail"),
)
_FINDINGS = ("raised", "lowered", "slowed", "restored", "altered")


class DemoFiles(NamedTuple):
    sources: list[Path]
    genes: Path


def write_corpus(folder: Path, articles: int = ARTICLES) -> DemoFiles:
    folder.mkdir(parents=True, exist_ok=True)
    mesh, hgnc, table, genes = (
        folder / f"made-up-{name}" for name in ("mesh.xml", "genes.tsv", "articles.csv", "targets.txt")
    )
    symbols = [f"{field.gene_family}{number}" for field in FIELDS for number in range(1, GENES_A_FIELD + 1)]
    mesh.write_text(_descriptors())
    rows = (f"HGNC:{9_000_000 + n}\t{symbol}\tmade-up factor {symbol}\n" for n, symbol in enumerate(symbols))
    hgnc.write_text("hgnc_id\tsymbol\tname\n" + "".join(rows))
    genes.write_text("\n".join(symbols) + "\n")
    chance = random.Random(1)
    with table.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["id", "year", "title", "abstract"])
        writer.writerows([f"made-up-{n}", chance.randint(2000, 2020), *_article(chance)] for n in range(articles))
    return DemoFiles([mesh, hgnc, table], genes)


def _descriptors() -> str:
    records = []
    for position, (tree, group) in enumerate(
        (("C99", "Diseases"), ("G09.999", "Processes"), ("A99", "Tissues"), ("D99", "Chemicals"))
    ):
        records.append((f"Made-Up {group}", tree))
        records += [(field[position], f"{tree}.{number:03}") for number, field in enumerate(FIELDS, 1)]
    lines = [
        f"<DescriptorRecord><DescriptorUI>D{999_000_000 + number}</DescriptorUI>"
        f"<DescriptorName><String>{name}</String></DescriptorName>"
        f"<TreeNumberList><TreeNumber>{tree}</TreeNumber></TreeNumberList></DescriptorRecord>"
        for number, (name, tree) in enumerate(records)
    ]
    return "\n".join(
        ["<!-- Made up, in the layout of MeSH. -->", "<DescriptorRecordSet>", *lines, "</DescriptorRecordSet>"]
    )


def _article(chance: random.Random) -> tuple[str, str]:
    """A clinical or a laboratory study. The hidden gene is only ever in the second sort."""
    field = chance.choice(FIELDS)
    number = chance.choices(range(1, STUDIED_GENES_A_FIELD + 1), [1 / n for n in range(1, STUDIED_GENES_A_FIELD + 1)])[
        0
    ]
    gene = f"{field.gene_family}{number}"
    is_clinical = chance.random() < 0.35
    subject = field.disease.lower() if is_clinical else gene

    def mechanism() -> str:
        source = field if chance.random() < 0.85 else chance.choice(FIELDS)
        return chance.choice((source.process, source.tissue, source.chemical)).lower()

    def sentence() -> str:
        first, second, third = chance.sample(field.jargon.split(), 3)
        return f"The {first} {second} of {mechanism()} was {chance.choice(_FINDINGS)} with {subject} and {third}."

    sentences = [sentence() for _ in range(chance.randint(2, 4))]
    if is_clinical and gene != HIDDEN_GENE and number <= 4:
        sentences.append(f"Patients had more {gene}.")
    if chance.random() < 0.2:
        word = field.jargon.split()[0]
        sentences.append(f"We measured the {word} response index ({word[0].upper()}RI).")
    return f"[Made up] A study of {subject} and {mechanism()}.", " ".join(sentences)
