import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from researcher.evidence.briefing import as_evidence, shortened, within
from researcher.text.language import language_of
from researcher.text.passages import LONGEST_SENTENCE, PASSAGE_BYTES, Passage, passage_spans, split_sentences

PIECES = ["Dr. Lee left. ", "湖很深。", "word ", "\n", "\f", "x" * 700, "3.5 ", "“Go!” ", "😀", "\t"]
PAGES = st.lists(st.sampled_from(PIECES) | st.text(max_size=20), max_size=80).map("".join)
seeded = settings(derandomize=True, deadline=None)


@seeded
@given(PAGES)
def test_passages_are_bounded_keep_to_one_sheet_and_lose_no_text(text):
    passages = [text[start:end] for start, end in passage_spans(text)]
    assert "".join("".join(passages).split()) == "".join(text.split())
    assert all("\f" not in passage for passage in passages)
    assert all(len("".join(passage.split())) <= PASSAGE_BYTES + LONGEST_SENTENCE for passage in passages)


@seeded
@given(st.lists(st.tuples(st.integers(0, 3), st.text(min_size=1, max_size=200)), max_size=20), st.integers(-5, 900))
def test_evidence_never_exceeds_its_budget(rows, budget):
    passages = [Passage(n, page, text, title=f"Page {page}") for n, (page, text) in enumerate(rows)]
    assert len(as_evidence(within(passages, budget, len))) <= max(budget, 0)


@seeded
@given(st.text(max_size=500), st.integers(0, 600))
def test_a_shortened_text_fits_and_a_short_one_is_untouched(text, budget):
    result = shortened(text, budget, len)
    assert len(result) <= budget
    assert result == text or len(text) > budget


def test_languages_are_told_apart_and_bare_keywords_are_english():
    samples = {
        "rust vs go latency": "en",
        "Who founded Café Müller?": "en",
        "Quelle est la profondeur du lac ?": "fr",
        "Los Angeles vs Las Vegas cost": "en",
        "Wie funktioniert Photosynthese?": "de",
        "Hur fungerar en värmepump?": "sv",
        "Wie tief ist der See?": "de",
        "Какова глубина озера?": "ru",
        "这个湖有多深？": "zh",
        "Dân số thế giới sẽ giảm vào năm nào?": "vi",
    }
    assert {text: language_of(text) for text in samples} == samples


def test_a_table_on_one_line_is_split_into_its_rows():
    rows = ["| Year | Winner |", "| --- | --- |", "| 1990 | Orvane |", "| 1994 | Brenna |"]
    assert split_sentences(" ".join(rows)) == rows


@pytest.mark.parametrize(
    ("url", "site"),
    [("https://www.lakenews.example/depth", " (lakenews.example)"), ("http://127.0.0.1:8/", ""), ("http://[::1]/", "")],
)
def test_a_model_that_labels_its_sources_is_told_who_published_them(url, site):
    passages = [Passage(1, 1, "It is deep.", title="Orvane", published="2020-01-02", url=url)]
    assert as_evidence(passages) == f"[1] Orvane{site} (2020-01-02)\nIt is deep."
    assert as_evidence(passages, labelled=False) == "Orvane (2020-01-02)\nIt is deep."


def test_a_passage_runs_on_to_finish_a_quotation():
    text = f"{'The mill is old. ' * 24}“The toll is not clear. But it is surely in the thousands.\nThe mill is shut."
    first, second = (text[start:end] for start, end in passage_spans(text))
    assert (first.endswith("thousands."), second) == (True, "The mill is shut.")
