import pytest
from hypothesis import given
from hypothesis import strategies as st

from kg.discovery.sentences import REACH, sentence_at


@pytest.mark.parametrize(
    "sentence",
    [
        "Abe et al. (2020) saw tau rise, e.g. In E. coli (P < 0.05 vs. Controls).",
        "p53 binds tau.",
        "α-Synuclein lowers tau, as does vitamin E.",
        'They asked "is it tau?"',
    ],
)
@pytest.mark.parametrize("around", ["{}", "A title\n{} So it is.", "It fell (n = 3). {} mRNA rose."])
def test_a_sentence_is_found_whole(sentence, around):
    text = around.format(sentence)
    start = text.index("tau")
    assert sentence_at(text, start, start + 3).marked() == sentence.replace("tau", "[[tau]]")


@given(st.text('aA.?" \n'), st.text("aA. ", min_size=1), st.text('aA.?" \n'))
def test_the_sentence_holds_the_match_and_stays_in_its_line(before, match, after):
    found = sentence_at(before + match + after, len(before), len(before + match))
    assert (before.endswith(found.before), found.match, after.startswith(found.after)) == (True, match, True)
    assert "\n" not in "".join(found)


def test_text_with_no_sentence_end_is_cut_at_words():
    marked = sentence_at("word " * 10_000, 25_000, 25_004).marked()
    assert len(marked) <= 2 * REACH + 10
    assert set(marked.strip("…").split()) == {"word", "[[word]]"}
