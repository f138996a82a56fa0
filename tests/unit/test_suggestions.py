from hypothesis import given
from hypothesis import strategies as st

from kg.explorer.names import NameIndex

words = st.lists(st.text("abC", min_size=1, max_size=3), min_size=1, max_size=3).map(" ".join)
concepts = st.lists(st.tuples(st.lists(words, min_size=1, max_size=3), st.sets(st.integers(2000, 2003))), max_size=8)


def row(concept, names, years, gene=None, each_year=1):
    articles = max(1, each_year * len(years))
    return concept, names[0], "Other", gene, names[1:], articles, sorted(years), [each_year] * len(years)


def names_of(candidates):
    return [candidate.subject.name for candidate in candidates]


@given(concepts, words, st.none() | st.integers(1999, 2003))
def test_completions_are_those_of_a_plain_search(concepts, text, until):
    def fits(name):
        return all(any(word.startswith(typed) for word in name.lower().split()) for typed in text.lower().split())

    index = NameIndex(row(str(number), *concept) for number, concept in enumerate(concepts))
    expected = [
        str(number)
        for number, (names, years) in enumerate(concepts)
        if any(map(fits, names)) and (until is None or any(year <= until for year in years))
    ]
    assert sorted(candidate.subject.id for candidate in index.completions(text, until)) == expected


def test_a_name_comes_before_a_commoner_concepts_synonym():
    index = NameIndex([row("1", ["Aspirin", "Magnecyl"], [2000], each_year=9), row("2", ["Magnesium"], [2000])])
    assert names_of(index.completions("magn", None)) == ["Magnesium", "Aspirin"]


def test_a_proteins_names_lead_to_its_gene_and_greek_may_be_spelled_out():
    index = NameIndex([row("1", ["IL1B"], [2000]), row("2", ["Interleukin-1β"], [2000], gene="1")])
    assert names_of(index.completions("interleukin 1beta", None)) == ["IL1B"]
