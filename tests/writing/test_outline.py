import re
import threading

import pytest

from researcher import Assessed, Pause, Stop
from tests.support.model_server import Fail
from tests.support.world import ANSWER, THEMES, World, outline_of, plan_of, prose, sensible_prose

SURVEY = "Describe Lake Orvane."


def headings(report):
    return [section.heading for section in report.sections]


def test_sections_come_from_the_outline_and_the_summary_is_written_last_from_what_passed(world):
    world.replies["outline"] = outline_of(["hydropower dam", "shipwreck salvage", "dam hydropower", "winter ice"])
    world.replies["write"] = lambda request: f"{sensible_prose(request)} Dragons guard 77 wrecks."
    report = world.report(SURVEY)
    assert headings(report) == ["Summary", "Hydropower dam", "Winter ice"]
    assert world.model.requests[-1] is world.prompts("summary")[0]
    assert "opened in 1956" in world.prompts("summary")[0].user
    assert "Dragons" not in world.prompts("summary")[0].user


def test_a_section_knows_what_the_earlier_ones_told_from_its_passages(world):
    told = "Its turbines generate 240 megawatts."
    world.replies["outline"] = outline_of(["hydropower dam", "turbines megawatts"])
    world.replies["write"] = f"Pelicans nest on cliffs. Otters hunt eels. {told}"
    world.report(SURVEY)
    assert f"Already said, so leave it out: (Hydropower dam) {told}\n" in world.prompts("write")[1].user


@pytest.mark.parametrize(
    ("unknown", "opening"),
    [
        ("The sources do not say who paid for it.", "Hydropower dam: "),
        ("The sources do not say who paid for it at Orvane.", "Hydropower dam: "),
        ("The sources do not say who paid for the dam.", ""),
        ("The sources do not say who paid the Swedish builders.", ""),
    ],
)
def test_an_unknown_that_does_not_name_its_matter_is_given_its_sections_heading(world, unknown, opening):
    world.replies["outline"] = outline_of(["hydropower dam", "winter ice"])
    world.replies["write"] = lambda request: f"{sensible_prose(request)} {unknown}"
    assert world.report(SURVEY).not_found[0] == opening + unknown


def test_without_a_usable_outline_or_summary_there_is_still_an_answer(world):
    world.replies["summary"] = "Dragons guard 77 wrecks."
    assert [section.kind for section in world.report(SURVEY).sections][:2] == ["answer", "theme"]
    world.replies["outline"] = "no outline"
    assert ANSWER in prose(world.report(SURVEY))


def test_the_gap_analyser_plans_from_the_outline_which_is_saved_with_the_run(world):
    for page in range(3):
        world.web.add(f"/ice{page}", "Ice", f"Winter ice at Orvane was {page + 20} cm thick at buoy {'abc'[page] * 4}.")
    world.replies["outline"] = outline_of(["winter ice", "shipwreck salvage"])
    with world.start(SURVEY) as run:
        run.research(rounds=2)
    prompt = world.prompts("gaps")[0].user
    assert "that is missing: Winter ice\nThin or empty: Shipwreck salvage" in prompt
    assert any("shipwreck salvage" in query for query in world.web.queries)
    assert [item.heading for item in world.reopen().status().outline] == ["Winter ice", "Shipwreck salvage"]


def test_the_outline_is_up_to_date_when_a_budget_ends(world):
    with world.start() as run:
        run.research(rounds=1)
        assert [item.state != "empty" for item in run.status().outline] == [True]


def test_what_a_late_round_finds_can_earn_a_section(world):
    def outline(request):
        return outline_of(["winter ice", "otters" if "otters" in request.user else "hydropower dam"])

    world.replies["outline"] = outline
    run = world.start(SURVEY)
    run.research(rounds=4)
    world.web.add("/otters", "Otters", "Seventeen otters live in the marshes of Lake Orvane.")
    world.replies["gaps"] = plan_of(["otters marshes"])
    run.research(rounds=1)
    assert "Otters" in headings(run.write_report())


def test_a_pause_assesses_against_the_outline(world):
    world.replies["outline"] = outline_of(["winter ice", "shipwreck salvage"])
    run = world.start(SURVEY)
    run.research(rounds=2)
    world.on_event = lambda event: isinstance(event, Assessed) and run.steer(Stop())
    run.steer(Pause())
    run.research()
    [assessed] = world.seen(Assessed)
    assert [item.heading for item in assessed.outline] == ["Winter ice", "Shipwreck salvage"]
    assert "Shipwreck salvage" in assessed.gaps


def test_an_outline_made_from_the_users_files_never_steers_a_search(world, tmp_path):
    (docs := tmp_path / "docs").mkdir()
    (docs / "memo.txt").write_text("Lake Orvane is the site of the secret Project Zephyrine.")
    world.replies["outline"] = lambda request: outline_of(
        ["winter ice", "Zephyrine funds" if "Zephyrine" in request.user else "fish"]
    )
    run = world.start(SURVEY, docs=docs)
    run.research(rounds=2)
    run.write_report()
    assert "Zephyrine funds" in [item.heading for item in run.status().outline]
    run.research(rounds=2)
    assert not any("Zephyrine" in text for text in [*world.web.queries, *(p.user for p in world.prompts("gaps"))])


def test_parallel_sections_are_asked_for_together_and_published_in_order(world):
    together = threading.Barrier(3, timeout=30)

    def write(request):
        together.wait()
        return sensible_prose(request)

    world.replies |= {"outline": outline_of(THEMES[:3]), "write": write}
    assert headings(world.report(SURVEY, parallel=3))[1:] == [theme.capitalize() for theme in THEMES[:3]]


def test_the_sections_that_were_written_survive_a_model_that_then_fails(world):
    world.replies["write"] = lambda request: sensible_prose(request) if "only: fish" in request.user else Fail()
    report = world.report(SURVEY)
    assert [(section.heading, section.kind) for section in report.sections] == [
        ("Fish char", "answer"),
        ("Best quotes", "quotes"),
    ]


def test_a_small_model_s_bare_heading_is_tied_to_the_question_s_subject(tmp_path):
    with World(tmp_path, model="tiny:2b") as world:
        world.replies["plan"] = plan_of(THEMES, kind="survey")
        world.replies["outline"] = outline_of(["geology", "tourists", "turbines"])
        world.report("Describe the geology, tourists and turbines of Lake Orvane.")
        assert "facts about Geology Lake Orvane?" in world.prompts("write")[0].user


def test_a_capable_model_sees_the_titles_of_pages_that_the_digest_has_no_room_for(world):
    for page in range(8):
        story = " ".join(f"Lake Orvane had {page}{day} boats out at buoy {'abcdefgh'[page] * 4}." for day in range(20))
        world.web.add(f"/log{page}", f"Lake Orvane log {page}", story)
    world.report(SURVEY, depth="brief")
    pages = world.prompts("outline")[-1].user.split("\n[")[1:]
    assert {bool(page.split("\n")[1]) for page in pages} == {True, False}


def test_a_survey_in_one_section_is_shown_what_each_focus_found(world):
    world.web.add("/strike", "The ferry strike", "The ferry strike ended when the crews won a pay rise.")
    world.replies |= {"plan": plan_of(["ferry strike"], kind="survey"), "outline": outline_of(["lake depth"])}
    world.report(SURVEY)
    assert "pay rise" in world.prompts("write")[0].user


def test_a_section_is_shown_its_own_best_passages_though_an_earlier_one_had_them(world):
    for page, deed in enumerate(["saw ice by the sluice gates", "wear felt boots in winter", "chip frost off pipes"]):
        world.web.add(f"/keepers{page}", "Orvane", f"The dam keepers {deed}.")
    world.replies["plan"] = plan_of(["dam keepers", *THEMES[:4]])
    world.replies["outline"] = outline_of(["winter ice and the hydropower dam", "dam keepers"])
    world.report(SURVEY, depth="deep")
    assert [prompt.user.count("\nThe dam keepers") for prompt in world.prompts("write")] == [3, 3]


def test_a_section_is_shown_what_the_focuses_nearest_to_it_found(world):
    world.web.add("/strike", "Crews", "The crews won a pay rise.")
    focus = {"focus": "The tourists' ferry", "queries": ["crews pay rise"], "priority": 5}
    world.replies["plan"]["focuses"][0] = focus
    world.replies["outline"] = outline_of(["winter ice", "tourists ferry"])
    world.report(SURVEY)
    assert ["pay rise" in prompt.user for prompt in world.prompts("write")] == [False, True]


def test_a_section_is_shown_how_its_best_page_goes_on(world):
    story = "Seventeen otters live by Lake Orvane. " + "They hunt at dusk in the reeds. " * 9
    world.web.add("/marsh", "The marsh", f"{story}\n\nA petition to fence it drew 130,000 names.")
    world.replies |= {"plan": plan_of(["otters", *THEMES[:4]]), "outline": outline_of(["winter ice", "otters"])}
    world.report(SURVEY)
    assert ["130,000" in prompt.user for prompt in world.prompts("write")] == [False, True]


def with_lengths(*lengths):
    sections = outline_of(THEMES)["sections"]
    return {"sections": [section | {"length": length} for section, length in zip(sections, lengths, strict=False)]}


def words_asked(world):
    return [int(re.search(r"at most (\d+) words", prompt.user)[1]) for prompt in world.prompts("write")]


def test_a_section_is_as_long_as_the_outline_says_that_the_reader_needs(world):
    world.replies["outline"] = with_lengths("short", "medium", "long", "about a page")
    world.report(SURVEY, depth="deep")
    assert words_asked(world) == [90, 180, 300, 300]


def test_a_few_short_sections_are_one_answer_with_no_summary_to_repeat_it(world):
    world.replies["outline"] = with_lengths("short", "short", "short")
    assert headings(world.report(SURVEY, depth="deep")) == ["Answer"]
    assert (words_asked(world), world.prompts("summary")) == ([300], [])
    assert "Cover: Fish char; Winter ice; Glacier geology" in world.prompts("write")[0].user


def test_the_users_length_overrules_the_outlines(world):
    world.replies["outline"] = with_lengths("short", "short", "short")
    world.report(f"{SURVEY} Write 1500 words.", depth="deep")
    assert [words > 300 for words in words_asked(world)] == [True] * 3


def test_a_page_that_the_outline_ties_to_a_section_is_shown_to_it_whatever_its_words(world):
    def outline(request):
        label = re.search(r"^\[(\d+)\] Crews", request.user, re.M)
        sections = outline_of(["winter ice", "labour disputes"])["sections"]
        return {"sections": [sections[0], sections[1] | {"sources": [int(label[1])] if label else []}]}

    world.web.add("/strike", "Crews", "The crews won a pay rise.")
    world.replies |= {"plan": plan_of(["crews pay rise", *THEMES[:4]]), "outline": outline}
    world.report(SURVEY)
    assert ["pay rise" in prompt.user for prompt in world.prompts("write")] == [False, True]


def test_a_tied_pages_story_is_found_below_its_masthead(world):
    def outline(request):
        label = re.search(r"^\[(\d+)\] Crews", request.user, re.M)
        sections = outline_of(["winter ice", "labour disputes"])["sections"]
        return {"sections": [sections[0], sections[1] | {"sources": [int(label[1])] if label else []}]}

    masthead = "\n".join(f"local edition {number}, news and sport" for number in range(200))
    story = " ".join(f"After a long and bitter spring, watch {number} won a pay rise at last." for number in range(9))
    world.web.add("/strike", "Crews", f"{masthead}\n{story}")
    world.replies |= {"plan": plan_of(["crews local edition", *THEMES[:4]]), "outline": outline}
    world.report(SURVEY)
    assert "pay rise" in world.prompts("write")[1].user


@pytest.mark.parametrize(("depth", "shown"), [("brief", False), ("deep", True)])
def test_an_answer_with_room_is_shown_what_the_focuses_found(world, depth, shown):
    world.web.add("/otters", "Otters", "Seventeen otters live in the Brenna marshes.")
    world.replies["plan"] = plan_of(["otters Brenna marshes"], kind="fact")
    world.report(depth=depth)
    assert ("otters" in world.prompts("write")[0].user) == shown
