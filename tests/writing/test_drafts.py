import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from researcher.writing.drafts import DraftReader, read_drafts

CASE = "In Wolfire Games LLC v. Valve Corp. (W.D. Wash., No. 21-cv-563), Valve argued that it had rivals."
SPEECH = "The mayor said: “The lake is ours. Nobody will take it. We stay.”"
REPLY = f"""Sure! Dr. Lee paid $3.50 in the U.S. last year [1]. It rose. [2] {CASE} So it **ended. Then** it began.

**Costs**
- One item. It is long.
- 湖很深。它很冷。

| Aspect | Old | New |
|---|---|---|
| Fee | $100 [1] | None. It is free. |
The table ends here. {SPEECH} From Pulp to Pop! is a TV special. It began at 9 a.m. ET on Sunday.
"""


def texts(markdown):
    return [draft.text for draft in read_drafts(markdown)]


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("**Lake Orvane is 412 metres deep**", ["Lake Orvane is 412 metres deep"]),
        ("## 412 metres", ["412 metres"]),
        ("1987.", ["1987."]),
        ("That is the point【1】.", ["That is the point."]),
        ("That is the point[1], [2].", ["That is the point."]),
        ("That is the point ([1], [2]).", ["That is the point."]),
        ("> It is ***deep***.", ["It is deep."]),
        ("**It is deep.** It is cold.", ["It is deep.", "It is cold."]),
        ("It is ~~not~~ deep.", ["It is deep."]),
        ("The details are: Paris is the capital.", ["Paris is the capital."]),
        ("According to [2], iPhones sold well.", ["iPhones sold well."]),
        ("Source [1] gives 412, while [2] gives 389.", ["One source gives 412, while one source gives 389."]),
        ("Use `a[0]`, List<String> or 2**10 *now* [1][2].", ["Use a[0], List<String> or 2**10 now."]),
        ("```markdown\nIt is deep\nand cold.\n```", ["It is deep and cold."]),
        ("It is deep.\n\n**Sources:**\n1. Lake Orvane", ["It is deep."]),
        ("The toll was 300 (sources differ).", ["The toll was 300 (sources differ)."]),
        ("The toll was 300 (Source: Reuters).", ["The toll was 300."]),
        (CASE, [CASE]),
        (f"{SPEECH} It left.", [SPEECH, "It left."]),
        ('The pipe is 5" wide. It leaks.', ['The pipe is 5" wide.', "It leaks."]),
        ("From Pulp to Pop! is a TV special.", ["From Pulp to Pop! is a TV special."]),
        ("It bought Yahoo! Japan in May. It paid cash.", ["It bought Yahoo! Japan in May.", "It paid cash."]),
    ],
)
def test_markup_goes_and_the_words_stay(written, read):
    assert texts(written) == read
    assert "subheading" not in [draft.kind for draft in read_drafts(written)]


def test_a_subheading_called_sources_may_be_about_the_subject():
    written = ["Methane warms the air.", "Sources", "Wetlands emit most of it."]
    assert texts("\n\n".join(written).replace("Sources", "### Sources")) == written


def test_labels_and_tags_belong_to_the_sentence_that_they_end():
    drafts = read_drafts("It is deep [1, 3]. It seems cold. [2] [reading] Nobody says why [unknown].")
    assert [(set(d.pointed_at), d.tag) for d in drafts] == [({1, 3}, None), ({2}, "assessment"), (set(), "unknown")]


def test_an_abbreviation_before_a_figure_does_not_end_a_labelled_sentence():
    written = ["Port podał, że do godz. 8.30 anulowano dwa loty.", "115 rejsów odwołano."]
    reader = DraftReader("pl")
    drafts = [draft for letter in " ".join(f"{s[:-1]} [1]." for s in written) for draft in reader.feed(letter)]
    assert [draft.text for draft in drafts + reader.finish()] == written


def test_a_cell_knows_its_row_and_column():
    cells = [(d.label, d.columns[d.cell + 1], d.text) for d in read_drafts(REPLY) if d.kind == "table"]
    assert cells == [("Fee", "Old", "$100"), ("Fee", "New", "None."), ("Fee", "New", "It is free.")]


@settings(derandomize=True, deadline=None, max_examples=25)
@given(st.lists(st.integers(1, 12), min_size=1, max_size=8))
def test_the_drafts_are_the_same_however_the_stream_is_cut(sizes):
    reader, drafts, rest = DraftReader(), [], REPLY
    while rest:
        for size in sizes:
            drafts, rest = drafts + reader.feed(rest[:size]), rest[size:]
    assert len(drafts) > 5
    assert drafts + reader.finish() == read_drafts(REPLY)


@pytest.mark.parametrize("tail", ["It holds 3.", "It is", "\n\n| A | B |\n|---|---|\n| Fee | $10"])
def test_a_reply_that_is_cut_off_loses_only_what_is_unfinished(tail):
    reader = DraftReader()
    assert [d.text for d in reader.feed(f"It is deep. {tail}") + reader.finish(cut=True)] == ["It is deep."]
