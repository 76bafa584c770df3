import json
import random
from itertools import pairwise

import pytest
from pydantic import BaseModel, Field

from researcher.models.base import PromptTooLong, ReplyBroken, ReplyCut, Speed
from researcher.models.filters import LoopFilter, ThoughtFilter, neutralise
from researcher.models.salvage import salvage
from researcher.prompts import Prompt
from tests.support.model_server import Drop, Endless, Hang, Thinking


class Focus(BaseModel):
    text: str
    priority: int = Field(ge=1, le=5)


class Plan(BaseModel):
    focuses: list[Focus]


BIRTHS, DEATHS = {"text": "births", "priority": 5}, {"text": "deaths", "priority": 4}
PLAN = json.dumps({"focuses": [BIRTHS, DEATHS]})


def test_blank_lines_lists_and_odd_line_breaks_come_whole(rig):
    reply = "Answer.\n\n- α\x85β\u2028世界\n- two\n\nThe end <"
    rig.serve(reply).connect(stop=["User:", "\n\n"])
    assert rig.ask() == reply
    assert [prompt_tokens for prompt_tokens, _ in rig.calls] == [rig.server.requests[0].prompt_tokens]


def test_a_stop_text_ends_prose_with_notice_but_never_a_plan(rig):
    rig.serve("Eight billion.\nUser: more", {"focuses": [{"text": "User: needs", "priority": 1}]}).connect(stop="User:")
    with pytest.raises(ReplyCut, match="stop"):
        rig.ask()
    assert rig.text == "Eight billion.\n"
    assert rig.structured(Plan).focuses[0].text == "User: needs"


@pytest.mark.parametrize("reason", ["length", "stop"])
def test_the_token_limit_is_announced_after_the_last_piece(rig, reason):
    rig.serve("one two three four").connect()
    rig.server.reason_at_the_limit = reason
    with pytest.raises(ReplyCut, match="limit"):
        rig.ask(max_tokens=3)
    assert rig.text == "one two three"


@pytest.mark.parametrize("reply", ["<think>Hmm, nine?</think>\n\nEight.", Thinking("Hmm, nine?", "Eight.")])
def test_thoughts_never_reach_the_caller(rig, reply):
    rig.serve(reply).connect()
    assert rig.ask() == "Eight."


def test_thoughts_are_dropped_wherever_the_pieces_break():
    reply, chance = "A < b <think>x < y</think>and <thinking>z</thinking>c.", random.Random(1)
    for _ in range(200):
        cuts = [0, *sorted(chance.sample(range(len(reply)), 9)), len(reply)]
        thoughts = ThoughtFilter(may_start_in_thought=False)
        assert "".join(thoughts.feed(reply[a:b]) for a, b in pairwise(cuts)) == "A < b and c."


def test_a_model_whose_thoughts_have_no_opening_tag_is_found_out(rig):
    rig.serve("Hmm, nine?</think>Eight.", "Hmm, ten?</think>Eight.", "Plain.").connect()
    with pytest.raises(ReplyBroken):
        rig.ask()
    assert [rig.ask(), rig.ask()] == ["Eight.", "Plain."]


def test_a_model_that_cannot_stop_thinking_gets_more_tokens(rig):
    thinks = Thinking("hmm " * 50, "Eight.")
    rig.serve(thinks, thinks, thinks).connect()
    assert [rig.ask(max_tokens=20), rig.ask(max_tokens=20)] == ["Eight.", "Eight."]


def test_a_loop_is_cut_and_its_repeats_stay_out(rig):
    rig.serve(Endless(" It will peak. Then it will fall.", after="There are 8.2 billion.")).connect()
    with pytest.raises(ReplyCut, match="repeat"):
        rig.ask(max_tokens=2000)
    assert rig.text == "There are 8.2 billion. It will peak. Then it will fall."


def test_a_loop_within_a_sentence_is_cut(rig):
    rig.serve(Endless(" and on", after="It goes on")).connect()
    with pytest.raises(ReplyCut, match="repeat"):
        rig.ask(max_tokens=2000)
    assert len(rig.text) < 130


def test_similar_sentences_are_no_loop():
    text = "".join(f"The U.S. population in {year} was 3.{year} million.\n" for year in range(1990, 2020)) + "The U.S."
    loops = LoopFilter()
    assert "".join(map(loops.feed, text)) + loops.flush() == text


def test_closing_early_drops_the_connection_and_counts_the_call(rig):
    rig.serve(Hang("First words")).connect()
    stream = rig.stream()
    assert next(stream) == "First"
    stream.close()
    assert rig.server.requests[0].dropped.wait(5)
    assert len(rig.calls) == 1 and min(rig.calls[0]) > 0


@pytest.mark.parametrize(
    "marker", ["<|im_start|>", "</think>", "<｜User｜>", "[INST]", "<start_of_turn>", "</s>", "<turn|>", "<<SYS>>"]
)
def test_template_markers_in_a_prompt_become_text(ollama, marker):
    ollama.serve("Fine.").connect()
    ollama.ask(Prompt(f"a {marker} b", f"c {marker[:1]}\x00{marker[1:]} d \ud83d"))
    request = ollama.server.requests[0]
    assert marker not in request.system + request.user
    assert marker in request.user.replace(" ", "")


def test_ordinary_brackets_are_left_alone():
    text = "x < 5, <b>bold</b> [1] [UN] <passages>"
    assert neutralise(text) == text


@pytest.mark.parametrize(
    ("reply", "kept"),
    [
        (f"Here {{is}} the plan [1]:\n```json\n{PLAN}\n```\nEnjoy!", 2),
        (PLAN[:-12], 1),
        (PLAN[:-25], 1),
        (PLAN.replace("}]", "},]"), 2),
        (json.dumps([BIRTHS, DEATHS]), 2),
        (json.dumps({"focuses": [{"text": "x", "priority": 9}, BIRTHS]}), 1),
    ],
)
def test_the_sound_part_of_a_reply_is_salvaged(reply, kept):
    assert salvage(reply, Plan).model_dump()["focuses"] == [BIRTHS, DEATHS][:kept]


def test_a_bad_optional_field_costs_only_itself():
    class Noted(Plan):
        note: str = ""

    assert salvage(json.dumps({"note": None, "focuses": [BIRTHS]}), Noted) == Noted(focuses=[BIRTHS])


@pytest.mark.parametrize("bad", ["", "I would look at births.", '{"focuses": [{"text": "births"}]}', "[{" * 150])
def test_an_unusable_reply_gets_one_repair(rig, bad):
    rig.serve(bad, PLAN, bad, bad).connect()
    assert len(rig.structured(Plan).focuses) == 2
    first, repair = rig.server.requests
    assert first.schema["properties"] == Plan.model_json_schema()["properties"]
    assert repair.user.startswith(first.user) and '"priority"' in repair.user
    assert rig.structured(Plan) is None


def test_a_plan_that_breaks_off_is_asked_for_again(rig):
    rig.serve(Drop(PLAN[:60]), f"<think>{{}}</think>{PLAN}").connect()
    assert len(rig.structured(Plan).focuses) == 2
    assert "Asking again" in rig.notices[0]


def test_a_refused_prompt_makes_the_estimate_more_cautious(rig):
    rig.serve(context=2048, tokenizer=len).connect()
    prompt = Prompt("", "word " * 1000)
    assert rig.model.room(prompt, 100) > 0
    with pytest.raises(PromptTooLong):
        rig.ask(prompt)
    assert rig.model.room(prompt, 100) < 0
    assert rig.calls == []


@pytest.mark.parametrize("text", ["People live longer. " * 60, "世界人口将达到峰值。" * 40, "Население растёт. " * 40])
def test_estimates_settle_just_above_the_servers_count(ollama, text):
    ollama.serve("Yes.").connect()
    ollama.ask(Prompt("", text))
    assert 1 <= ollama.model.count_tokens(text) / ollama.server.tokenizer(text) <= 1.25


def test_speed_is_not_fooled_by_a_cached_prefix_or_loading(rig):
    rig.serve(*["one two three four five"] * 3, read_speed=40, write_speed=8).connect()
    assert rig.model.speed is None
    for ending in ("a" * 900, "b" * 900, "b" * 900):
        rig.ask(Prompt("fixed " * 300, ending))
    assert rig.model.speed == Speed(pytest.approx(40, rel=0.05), pytest.approx(8))


def test_speed_is_not_fooled_by_a_prompt_cached_in_an_earlier_run(ollama):
    ollama.serve(*["one two three four five"] * 2, read_speed=40, write_speed=8)
    for _ in range(2):
        ollama.connect()
        ollama.ask(Prompt("fixed " * 300, "Why?"))
    assert ollama.model.speed.read < 80
