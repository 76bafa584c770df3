"""What a capable model calls unknown is looked for among the passages that it has not seen."""

import pytest

from researcher.evidence.ranking import Ranker
from researcher.models.small import SmallModels
from researcher.saved import SavedRun
from researcher.writing.second_look import second_look
from researcher.writing.tasks import Task
from tests.support.model_server import Fail
from tests.support.world import ANSWER, World, answer_of, plan_of

GAP = "The sources do not say how the ferry strike ended."
FOUND = "The ferry strike ended when the crews won a pay rise."


def report_of(world, second):
    world.web.add("/strike", "The ferry strike", FOUND)
    world.replies["plan"] = plan_of(["ferry strike"])
    world.replies["write"] = lambda request: second if "left this open" in request.user else f"{ANSWER} {GAP}"
    return world.report()


def test_what_a_second_look_finds_is_checked_and_takes_the_unknowns_place(world):
    rest = "The sources do not give the ferry strike's length."
    report = report_of(world, f"{FOUND} The crews struck for 19 days. {rest}")
    first, second = world.prompts("write")
    assert (FOUND in first.user, FOUND in second.user) == (False, True)
    assert (answer_of(report), report.not_found) == ([ANSWER, FOUND], (rest,))
    assert [item.text for item in report.left_out] == ["The crews struck for 19 days.", GAP]


@pytest.mark.parametrize("second", ["NOT FOUND", "The ferry strike ended after 19 days.", Fail(400, "bad request")])
def test_the_unknown_stands_if_it_finds_nothing(world, second):
    report = report_of(world, second)
    assert len(world.prompts("write")) > 1
    assert (answer_of(report), report.not_found) == ([ANSWER], (GAP,))


def test_it_costs_no_call_when_the_store_has_nothing_more(world):
    world.replies["write"] = f"{ANSWER} {GAP}"
    assert world.report().not_found == (GAP,)
    assert len(world.prompts("write")) == 1


def test_a_small_model_gets_none(tmp_path):
    with World(tmp_path, model="tiny:2b") as world:
        assert report_of(world, FOUND).not_found == (GAP,)
        assert len(world.prompts("write")) == 1


def test_pages_in_another_language_are_read_further(world):
    filler = " ".join(f"The mill at the pier was rebuilt in {year} by the town." for year in range(1900, 1912))
    world.web.add("/strike", "The ferry strike", f"{filler}\n\n{FOUND}")
    with world.start("ferry strike") as run:
        run.research(rounds=0)
    with SavedRun(run.folder) as saved:
        ranker = Ranker(saved.store, SmallModels(False))
        shown = saved.store.opening(ranker.rank("pier mill")[0].passage.page_id, 1)
        task = Task(heading="", kind="answer", question="Co z promem?", language="pl", evidence_tokens=900, words=80)
        again = second_look(task, ["Źródła nie podają, jak zakończył się strajk."], shown, [], ranker)
    assert FOUND in again.passages[-1].text
    assert not set(shown) & set(again.passages)


def test_what_it_finds_takes_its_place_in_the_timeline(world):
    world.web.add("/strike", "The ferry strike", "The ferry strike ended in 1970 when the crews won a pay rise.")
    world.replies["plan"] = plan_of(["ferry strike"])
    first = f"- 1987: The survey ship Kestrel measured Lake Orvane.\n\n{GAP}"
    second = "- 1970: The ferry strike ended when the crews won a pay rise."
    world.replies["write"] = lambda request: second if "left this open" in request.user else first
    (timeline,) = world.report().sections[0].blocks
    assert (timeline.kind, [row.label for row in timeline.rows]) == ("timeline", ["1970", "1987"])


def test_an_unknown_that_lists_several_things_is_searched_for_each(world):
    world.web.add("/heron", "The Heron", "The Heron ferry went for scrap in 1970.")
    world.replies["plan"] = plan_of(["Heron ferry"])
    gap = (
        "The sources do not give launch dates, owners, prices or final outcomes for the Petrel, the Heron or the Tern."
    )
    world.replies["write"] = lambda request: "NOT FOUND" if "left this open" in request.user else f"{ANSWER} {gap}"
    world.report(depth="brief")
    assert "scrap" in world.prompts("write")[1].user
