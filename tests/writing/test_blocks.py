import io

import pytest

from researcher import BlockWritten
from researcher.apps.terminal.printer import Printer
from researcher.apps.visit import transcript
from researcher.export.json_export import to_dict
from researcher.records import Sentence
from researcher.writing.blocks import block_of
from researcher.writing.drafts import read_drafts
from tests.support.world import ANSWER, saved

BOATS = "Compare the ferries Heron and Osprey on fare and crew, as a table."
TABLE = f"""| Ferry | Fare | Crew |
|{"-" * 120}|---|---|
| Heron | 12 crowns | 9 sailors |
| Osprey | 77 crowns | not found |
"""


def boats(world, table=TABLE):
    world.web.add("/heron", "Heron", "The fare on the ferry Heron is 12 crowns. The Heron has a crew of 9 sailors.")
    world.web.add("/osprey", "Osprey", "The fare on the ferry Osprey is 30 crowns.")
    world.replies["write"] = table
    return world.report(BOATS)


def test_a_table_is_checked_cell_by_cell(world):
    report = boats(world, TABLE.replace("not found", "not found |\n| Osprey | 30 crowns | 9 sailors"))
    [section] = report.sections
    assert "Markdown table" in world.prompts("write")[0].user
    assert [s.text for s in section.sentences] == [
        "Heron, Fare: 12 crowns",
        "Heron, Crew: 9 sailors",
        "Osprey, Fare: 30 crowns",
    ]
    assert [item.text for item in report.left_out] == ["Osprey, Fare: 77 crowns", "Osprey, Crew: 9 sailors"]
    assert [event.block for event in world.seen(BlockWritten)] == list(section.blocks)


@pytest.mark.parametrize(("crew", "noted"), [("14 sailors", True), ("not found", False)])
def test_a_refused_cell_does_not_pass_for_one_that_the_sources_lack(world, crew, noted):
    report = boats(world, TABLE.replace("77", "30").replace("not found", crew))
    assert "| *not found* |" in saved(report) and "14 sailors" not in saved(report)
    assert ("entry for “Osprey, Crew” was left out" in saved(report)) is noted


def test_one_refused_fact_does_not_empty_a_cell(world):
    report = boats(world, TABLE.replace("77 crowns", "30 crowns; 77 crowns for dragons"))
    assert "| Osprey | 30 crowns" in saved(report)
    assert [item.text for item in report.left_out] == ["Osprey, Fare: 77 crowns for dragons."]


def test_a_table_is_a_table_in_every_view(world):
    report = boats(world, TABLE.replace("77", "30"))
    assert "| Ferry | Fare | Crew |\n| --- | --- | --- |\n| Heron | 12 crowns [[1]]" in saved(report)
    assert "| *not found* |" in saved(report)
    assert '<th scope="row">Osprey</th>' in saved(report, "report.html")
    assert to_dict(report)["sections"][0]["blocks"][0]["rows"][1]["cells"][1] == []
    drawn = Printer(io.StringIO()).render(transcript.of_sections(report))
    assert "│ Osprey │ 30 crowns [2] │ not found" in drawn
    assert world.reopen().last_report() == report


def test_a_timeline_is_put_in_order_and_an_event_outlives_its_guessed_year(world):
    world.replies["write"] = (
        "- 1901: A glacier carved the Orvane basin.\n"
        "- 1987: The survey ship Kestrel measured Lake Orvane.\n"
        "- 1956: The hydropower dam at Orvane opened."
    )
    report = world.report("Give me a timeline of the dam, the glacier and the survey at Orvane.")
    [block] = report.sections[0].blocks
    assert (block.kind, [row.label for row in block.rows]) == ("timeline", ["1956", "1987", "Undated"])
    assert "- **Undated**: A glacier carved the Orvane basin." in saved(report) and "1901" not in saved(report)
    assert report.dropped == 1 and report.left_out[0].reason.endswith("published without its date")
    assert "- **1956**: The hydropower dam at Orvane opened." in saved(report)


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        (["March 2015", "2016", "2015"], ["March 2015", "2015", "2016"]),
        (["2015", "March 2015", "2016"], ["2015", "March 2015", "2016"]),
        (["March 2015", "2015", "June 2015"], ["March 2015", "2015", "June 2015"]),
    ],
)
def test_an_entry_with_only_a_year_keeps_its_place_in_that_year_or_else_ends_it(written, shown):
    drafts = read_drafts("\n".join(f"- {date}: The ferry sailed." for date in written))
    block = block_of([(draft, Sentence(text=draft.text, citations=())) for draft in drafts])
    assert [row.label for row in block.rows] == shown


@pytest.mark.parametrize(
    "event", ["Dragons dug the Orvane basin.", ANSWER, "Its water is unusually clear."], ids=["false", "amount", "its"]
)
def test_the_rest_of_an_entry_goes_with_its_refused_opening(world, event):
    world.replies["write"] = (
        f"- 1901: {event} The survey ship Kestrel measured Lake Orvane.\n- 1956: The hydropower dam at Orvane opened."
    )
    report = world.report("Give me a timeline of the dam, the glacier and the survey at Orvane.")
    [block] = report.sections[0].blocks
    assert (block.kind, [row.label for row in block.rows]) == ("timeline", ["1956"])
    assert report.left_out[1].reason == "it leans on a sentence that was left out"


def test_an_event_told_again_under_a_false_year_leaves_the_timeline_whole(world):
    opened = "The hydropower dam at Orvane opened."
    world.replies["write"] = f"- 1956: {opened}\n- 1961: {opened} Its turbines generate 240 megawatts."
    report = world.report("Give me a timeline of the dam at Orvane.")
    [block] = report.sections[0].blocks
    assert (block.kind, [row.label for row in block.rows]) == ("timeline", ["1956"])


def test_a_subheading_appears_only_above_something_that_passed(world):
    world.replies["write"] = f"{ANSWER}\n\n### Dragons\nDragons guard gold.\n\n### Water\nThe water is unusually clear."
    report = world.report()
    assert [block.headings for block in report.sections[0].blocks] == [(), ("Water",), ()]
    assert "### Water" in saved(report)


def test_a_heading_is_no_way_round_the_check(world):
    world.replies["write"] = f"{ANSWER}\n\n### 512 wrecks\nThe water is unusually clear."
    assert "512" not in saved(world.report())
    report = boats(world, TABLE.replace("Fare", "Fare since 1066"))
    assert "1066" not in saved(report)
