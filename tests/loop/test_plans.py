from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from researcher import Notice, RoundPlanned, UsageError
from researcher.loop.hits import by_promise, is_beside_the_point
from researcher.loop.queries import MOST_QUERY_CHARACTERS, vetted
from researcher.loop.worker import FOCUS_RANK_OFFSET
from researcher.text.question import Question
from scraper.records import Hit
from tests.support.model_server import Thinking
from tests.support.world import ANSWER, QUESTION, THEMES, plan_of


def planned(world, question=QUESTION, rounds=1, **overrides):
    world.start(question, **overrides).research(rounds=rounds)
    return [event.focuses for event in world.seen(RoundPlanned)]


def test_a_round_has_five_focuses_by_priority(world):
    [focuses] = planned(world)
    assert [(focus.queries[0], focus.priority) for focus in focuses] == list(zip(THEMES, range(5, 0, -1), strict=True))


def test_the_gap_analyser_sees_the_evidence_and_the_queries_tried(world):
    planned(world, rounds=2)
    [prompt] = world.prompts("gaps")
    assert ANSWER in prompt.user
    assert all(query in prompt.user for query in THEMES)


def test_a_model_that_repeats_itself_still_gives_five_new_focuses_each_round(world):
    world.replies["plan"] = world.replies["gaps"] = plan_of([QUESTION, "Lake Orvane: how deep?", *["orvane fish"] * 3])
    rounds = planned(world, rounds=3)
    assert [len(focuses) for focuses in rounds] == [5, 5, 5]
    assert len({focus.text for focuses in rounds for focus in focuses}) == 15
    assert len(set(world.web.queries)) == len(world.web.queries)


@pytest.mark.parametrize("reply", ["I would search the web.", "", '{"focuses": [{"priority": 1}]}', '{"focuses": ['])
def test_an_unusable_plan_gets_one_repair_and_then_a_default(world, reply):
    world.replies["plan"] = reply
    [focuses] = planned(world)
    assert (len(focuses), len(world.prompts("plan"))) == (5, 2)
    assert any("no usable plan" in notice.text for notice in world.seen(Notice))


def test_placeholders_the_example_and_guessed_years_are_never_searched(world):
    world.replies["plan"] = plan_of(["...", "<search query>", "query 1", "e-bike helmet study", "Orvane ferry in 2031"])
    planned(world)
    assert "Orvane ferry" in world.web.queries
    assert not any(word in query for query in world.web.queries for word in ("...", "query", "bike", "2031"))


def test_thoughts_never_become_a_query(world):
    plan = '{"focuses": [{"focus": "Ferries", "queries": ["steam ferry"], "priority": 9}]}'
    world.replies["plan"] = Thinking("pondering", f"<think>pondering</think>```json\n{plan}\n```")
    [focuses] = planned(world)
    assert (focuses[0].queries, focuses[0].priority) == (("steam ferry",), 5)
    assert not any("ponder" in query for query in world.web.queries)


def test_a_name_in_the_findings_becomes_the_second_hop_without_the_models_help(world):
    world.replies["plan"] = world.replies["gaps"] = plan_of(THEMES)
    planned(world, rounds=2)
    assert "/kestrel" in world.web.fetched


@pytest.mark.parametrize(("question", "kept"), [(QUESTION, None), ("What is the latest news of Orvane?", "week")])
def test_a_time_range_holds_only_for_a_question_about_the_present(world, question, kept):
    world.replies["plan"]["focuses"][0]["time_range"] = "week"
    assert planned(world, question)[0][0].time_range == kept


def test_words_from_the_users_files_never_reach_a_search_engine_during_research(world, tmp_path):
    (docs := tmp_path / "docs").mkdir()
    (docs / "memo.txt").write_text("Lake Orvane is deep, says the secret Project Zephyrine memo.")
    world.replies["gaps"] = "no plan"
    planned(world, rounds=3, docs=docs)
    assert not any(
        "zephyrine" in text.lower() for text in [*world.web.queries, *(p.user for p in world.prompts("gaps"))]
    )


@settings(derandomize=True, deadline=None)
@given(st.text(max_size=900))
def test_any_proposal_becomes_one_short_clean_line(proposal):
    query = vetted(proposal, "")
    assert len(query) <= MOST_QUERY_CHARACTERS
    assert not set(query) & set("\n\r\t\x1b\x00<>")


@pytest.mark.parametrize("query", ["Boeing 737 MAX crashes", "2008 financial crisis", "ISO 27001 controls", "2.4 GHz"])
def test_a_number_that_is_part_of_a_name_is_no_guess(query):
    assert vetted(query, "") == query


@pytest.mark.parametrize("shape", ["%Y-%m-%d", "%B %d, %Y", "%d/%m/%Y", "Today is %A %d %b %Y"])
def test_todays_date_is_never_searched(shape):
    today = date.today().strftime(shape)
    assert vetted(today, today) == ""


@pytest.mark.parametrize("text", ["Describe the Nile. How long is it?", "भारत की राजधानी बताइए. GDP कितनी है?"])
def test_no_part_of_a_question_is_taken_for_an_instruction(text):
    assert Question(text).topic == text


def test_a_request_keeps_its_topic():
    question = Question("Write a detailed report on lithium mining. Include costs.")
    assert question.topic == "lithium mining. Include costs."


def test_instructions_and_links_are_not_part_of_the_search():
    question = Question.typed("@How deep is Orvane? https://a.example/x\nAnswer in French, briefly.")
    assert (question.topic, question.urls) == ("How deep is Orvane?", ["https://a.example/x"])


@pytest.mark.parametrize(("text", "cause"), [("@ ", "empty"), ("?!", "empty"), ("why " * 2000, "limit")])
def test_an_empty_or_huge_question_is_refused(text, cause):
    with pytest.raises(UsageError, match=cause):
        Question.typed(text)


@pytest.mark.parametrize(
    ("title", "skipped"),
    [("Typhoon season: legal cases follow the floods", True), ("Orvane's ferry company goes to court", False)],
)
def test_a_hit_that_has_nothing_to_do_with_the_question_is_not_fetched(title, skipped):
    hit = Hit("https://news.example/1", title, "The lawyers said on Monday that they would go on with all of them.")
    assert is_beside_the_point(hit, "Orvane legal trouble fines outcome", "What trouble has Orvane faced?") == skipped


@pytest.mark.parametrize(("first_rank", "kept"), [(0, [0, 1, 2]), (FOCUS_RANK_OFFSET, [])])
def test_the_first_hits_for_the_users_own_words_are_fetched_whatever_their_snippets_say(first_rank, kept):
    question = "Which brewery is the oldest in Belgium?"
    snippet = "The monks of this Belgian abbey have made their beer in the same hall since it was built."
    hits = [Hit(f"https://beer.example/{number}", "An abbey and its beer", snippet) for number in range(5)]
    assert [rank for rank, _ in by_promise(hits, question, question, first_rank)] == kept


def test_a_name_in_the_question_that_no_page_is_about_gets_its_own_search(world):
    world.replies["plan"] = plan_of([], kind="fact")
    focuses = planned(world, "Is Lake Orvane deeper than Loch Varrick?")[0]
    assert ("Loch Varrick",) in [focus.queries for focus in focuses]
