from contextlib import closing

import pytest

from researcher.evidence.clutter import is_reference_list
from researcher.evidence.ranking import RERANKED, Ranked, Ranker
from researcher.evidence.selection import relevant, spread, without_strays
from researcher.models.small import SmallModels
from researcher.store.folder import RunFolder
from researcher.text.passages import Passage
from scraper.records import Page
from tests.support.small_models import real_small_models
from tests.support.world import PAGES


@pytest.fixture
def store(tmp_path):
    with closing(RunFolder.create(tmp_path, "ranking")) as folder:
        for path, (title, text) in PAGES.items():
            folder.store.add(Page(f"http://lake{path}", title, text, None), [])
        yield folder.store


def ranked(store, question, models=None):
    return [item.passage for item in Ranker(store, models or SmallModels(False)).rank(question)]


@pytest.mark.parametrize(
    ("question", "text"),
    [
        ("Where do the pelicans nest?", "A pelican was nesting on the island."),
        ("Où nichent les pélicans ?", "Le pelican niche sur une île."),
        ("Где гнездятся пеликаны?", "Гнезда пеликанов находятся на острове."),
        ("鹈鹕在哪里筑巢？", "这些鹈鹕每年在岛上筑巢。"),
    ],
)
def test_inflected_accented_and_unspaced_words_are_found(store, question, text):
    store.add(Page("http://lake/birds", "", text, None), [])
    assert ranked(store, question)[0].text == text


@pytest.mark.parametrize("syntax", ['"', "NEAR(", "title:", "* OR", "-", "^", "AND NOT", "{body}:", "'; drop table x"])
def test_search_syntax_in_a_question_is_only_text(store, syntax):
    assert ranked(store, f"{syntax} hydropower turbines {syntax}")[0].title == "Hydropower"


def test_a_copy_is_stored_but_ranked_once_and_listed_with_its_original(store):
    title, text = PAGES["/power"]
    copy = store.add(Page("http://mirror/power", title, text, None), [])
    assert store.text(copy) == text
    assert [passage.text for passage in ranked(store, "hydropower turbines")].count(text) == 1
    assert store.source(copy, 1).copies == ("http://lake/power",)


def test_a_page_about_something_the_best_passage_names_is_lifted(store):
    titles = [passage.title for passage in ranked(store, "Who made the vessel that measured the deepest point?")]
    assert titles[:2] == ["Lake Orvane", "Kestrel"]


def test_a_passage_knows_its_page_in_a_paged_file(store):
    store.add(Page("file:///a.pdf", "", "Preface.\f\fOtters live here.", None), [])
    assert ranked(store, "otters")[0].sheet == 3


@pytest.mark.real_model
def test_the_reranker_prefers_an_answer_to_a_pile_of_keywords(store):
    answer = "Tarnholm is home to about 12,000 people."
    store.add(Page("http://a/", "", "Population, population: what is a population? Tarnholm tags.", None), [])
    store.add(Page("http://b/", "", answer, None), [])
    question = "What is the population of Tarnholm?"
    assert ranked(store, question)[0].text != answer
    assert ranked(store, question, real_small_models())[0].text == answer


@pytest.mark.real_model
def test_an_answer_in_other_words_is_found_below_more_matches_than_the_reranker_reads(store, monkeypatch):
    answer = "Tarnholm is home to about 12,000 inhabitants, by the latest census."
    for n in range(RERANKED + 10):
        text = f"Poster{n} on the population of beetle{n} won prize{n} at fair{n} in the Tarnholm school."
        store.add(Page(f"http://school/{n}", "", text, None), [])
    store.add(Page("http://town/", "", answer, None), [])
    question, models = "What is the population of Tarnholm?", real_small_models()
    assert answer in [passage.text for passage in ranked(store, question, models)[:3]]
    monkeypatch.setattr(models, "retriever", lambda: None)
    assert answer not in [passage.text for passage in ranked(store, question, models)[:RERANKED]]


def test_research_goes_on_by_keywords_when_the_reranker_cannot_be_downloaded(store, monkeypatch):
    def offline(*arguments, **options):
        raise ConnectionError("no route")

    monkeypatch.setattr("huggingface_hub.try_to_load_from_cache", lambda *arguments: None)
    monkeypatch.setattr("huggingface_hub.hf_hub_download", offline)
    notices = []
    assert ranked(store, "When did the dam open?", SmallModels(True, notices.append))[0].title == "Hydropower"
    assert "keywords alone" in notices[-1]


def test_the_passage_after_a_good_one_is_lifted_above_its_equals_elsewhere(store):
    filler = " ".join(f"Ranger{n} keeps logbook{n} tidy." for n in range(12))
    sequel, stray = "Each was an otter of record size, the oldest weighing 14 kilograms.", "An otter swam past."
    store.add(Page("http://lake/stray", "", stray, None), [])
    store.add(Page("http://lake/census", "", f"The winter otter census tagged three. {filler}\n{sequel}", None), [])
    texts = [passage.text for passage in ranked(store, "What did the winter otter census find?")]
    assert "census" in texts[0]
    assert next(n for n, text in enumerate(texts) if sequel in text) < texts.index(stray)


def test_pages_stuffed_with_the_questions_words_do_not_crowd_out_the_answer(store):
    for page in range(7):
        lines = [f"Loch Brenna maximum depth {word}: the depth of Loch Brenna, Brenna depth." for word in "abcdefgh"]
        text = "\n".join(f"{line} Guide {chr(97 + page) * (n + 2)}." for n, line in enumerate(lines * 40))
        store.add(Page(f"http://spam/{page}", "Maximum depth of Loch Brenna", text, None), [])
    answer = "Soundings in the middle of Loch Brenna found a maximum depth of 230 metres."
    store.add(Page("http://survey/", "Soundings", answer, None), [], search_rank=7)
    chosen = relevant(Ranker(store, SmallModels(False)).rank("What is the maximum depth of Loch Brenna?"))
    assert chosen[0].passage.text == answer
    assert not any("spam" in item.passage.url for item in chosen)


def test_comments_are_evidence_only_when_nothing_else_is(store):
    article = [f"The court fined the ferry company over clause {n}. " + "The ruling runs long. " * 12 for n in "AB"]
    comments = [
        f"{n} days ago\nI think the ferry fine is silly, and my kayak {n} leaks. " + "So it goes. " * 25
        for n in range(2, 8)
    ]
    store.add(Page("http://news/", "", "\n".join([*article, *comments]), None), [])
    ranker = Ranker(store, SmallModels(False))
    assert not any("kayak" in item.passage.text for item in relevant(ranker.rank("ferry fine")))
    assert "kayak" in relevant(ranker.rank("kayak leaks"))[0].passage.text


def test_a_list_of_references_is_evidence_only_when_nothing_else_is(store):
    finding = "Smith et al. (2020) found that ferry noise drives seals away (doi:10.1/a). " + "It ran long. " * 28
    references = [
        f"{n}. Berg A. Ferry noise and seals, with otters too. Mar Biol. 2021;27({n}):601. doi: 10.1/b{n}."
        for n in range(1, 5)
    ]
    store.add(Page("http://journal/", "", "\n".join([finding, *references]), None), [])
    ranker = Ranker(store, SmallModels(False))
    kept = [item.passage.text for item in relevant(ranker.rank("ferry noise seals"))]
    assert kept[0].startswith("Smith et al.") and not any("Berg" in text for text in kept)
    assert "otters" in relevant(ranker.rank("otters"))[0].passage.text


@pytest.mark.parametrize(
    "text", ["It infringed Articles 5(1), 6(1), 12(1) and 14.", "Mean ages were 54 (11), 56 (12), 57 (9) and 60 (8)."]
)
def test_numbers_in_brackets_make_no_list_of_references(text):
    assert not is_reference_list(Passage(1, 1, text))


def test_no_page_takes_more_than_its_share_while_others_wait():
    passages = [Passage(n, page, "") for n, page in enumerate([1, 1, 1, 1, 2, 3])]
    assert [passage.page_id for passage in spread(passages, most_a_page=2)] == [1, 1, 2, 3, 1, 1]


def test_contracts_from_one_template_are_separate_documents_and_each_fee_comes_with_its_party(world, tmp_path):
    fees = {"Alder": "4,100", "Birch": "5,200", "Cedar": "6,300", "Damson": "7,400", "Elm": "8,500"}
    clauses = "\n\n".join(f"Clause {n}. The supplier keeps record {n * 7} for {n + 2} years." for n in range(60))
    (docs := tmp_path / "contracts").mkdir()
    for number, (party, fee) in enumerate(fees.items()):
        text = f"This agreement is made with {party} Ltd.\n\n{clauses}\n\nThe monthly fee is ${fee}."
        (docs / f"contract{number}.txt").write_text(text)
    world.replies["write"] = " ".join(f"The monthly fee is ${fee}." for fee in fees.values())
    report = world.report("What is the monthly fee?", docs=docs, search=())
    pages = world.prompts("write")[0].user.split("\n\n")
    assert all(any(party in page and fee in page for page in pages) for party, fee in fees.items())
    assert [source.copies for source in report.sources] == [()] * 5


def test_a_page_is_read_on_from_its_best_passage_nearest_first_and_without_its_clutter(store):
    menu = " ".join(f"Home News Sport{letter} Weather" for letter in "abcdefghijklmnopqrst")
    parts = [
        f"{opening} {'The story runs long. ' * 14}" for opening in ("Before.", "The ferry sank.", "Next.", "Last.")
    ]
    store.add(Page("http://news/", "", "\n".join([*parts, "Ferry sank, ferry sank. " * 18, menu]), None), [])
    ranker = Ranker(store, SmallModels(False))
    around = ranker.read_on("ferry sank", [ranker.rank("ferry sank")[0].passage])
    assert [passage.text.split()[0] for passage in around] == ["Next.", "Before.", "Last."]


@pytest.mark.parametrize(("relevance", "pages"), [(1.0, [1, 3, 4]), (None, [1, 2, 3, 4])])
def test_a_page_that_the_reranker_never_read_needs_more_than_one_shared_word(relevance, pages):
    text = "The ferry is one of the oldest on the lake."
    best = Ranked(Passage(1, 1, text), 1, 1, relevance)
    rest = [Ranked(Passage(page, page, text), 0, coverage) for page, coverage in ((2, 0.3), (3, 0.3), (4, 0.6))]
    assert [item.passage.page_id for item in without_strays([best, *rest], pages=[3])] == pages
