"""The page, served by the real program and used in Chromium."""

import json
import re
import threading
from pathlib import Path

import psutil
import pytest
import requests
from playwright.sync_api import expect

from researcher.saved import SavedRun
from tests.support.model_server import Hang
from tests.support.terminal import FOLLOW_UP, PATIENCE
from tests.support.world import ANSWER, QUESTION, THEMES, sensible_prose

pytestmark = pytest.mark.browser

SURVEY = "Give an overview of Lake Orvane"
NEW, FOCUS, ASK = "What do you want to research?", "Also look into…", "Ask a follow-up question"
MARKUP = "<img src=x> ${7*7} {{7}} keepers"


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def press(page, name):
    """By key, since clicks that follow each other as fast as a test's count as a double click."""
    expect(button(page, name)).to_be_enabled()
    button(page, name).press("Enter")


def send(page, box, text):
    page.get_by_placeholder(box).fill(text)
    page.get_by_placeholder(box).press("Enter")


def show(page, tab):
    page.get_by_role("radio", name=tab).click()


def click_twice(page, control):
    control.hover()
    for _ in range(2):
        page.mouse.down()
        page.mouse.up()
        page.wait_for_timeout(500)


def focuses_of(world):
    (folder,) = world.reports_dir.iterdir()
    with SavedRun(folder) as run:
        return run.journal.focuses()


def test_research_is_asked_for_steered_read_and_discussed(world, serve, page):
    served = serve()
    page.goto(served.address)
    send(page, NEW, SURVEY)
    state = page.locator("#state")
    expect(page.locator("#activity")).to_contain_text(re.compile(r"read\s*127\.0\.0\.1"))
    expect(page.locator("#outline .item", has_text=THEMES[1])).to_contain_text(re.compile("thin|answered"))

    press(page, "Pause")
    expect(page.locator("#outline")).to_contain_text("Press Continue to go on, or Write report to finish.")
    assert not re.search(r"\b[Tt]ype [a-z+@?-] ", page.locator("#run").inner_text())
    for key in ("c", "q", "- 7"):
        send(page, FOCUS, key)
        expect(page.locator("#steering")).to_contain_text(f"“{key}” is too short, and the page has no keys")
    for focus in (MARKUP, "ferry timetable"):
        send(page, FOCUS, focus)
        expect(button(page, f"Drop {focus}")).to_be_attached()
        expect(page.get_by_placeholder(FOCUS)).to_be_empty()
    click_twice(page, button(page, f"Drop {MARKUP}"))
    expect(page.locator(".focus.dropped")).to_contain_text(MARKUP)
    assert page.locator("#run img").count() == 0
    added = {focus.text: focus.state for focus in focuses_of(world) if focus.by_user}
    assert added == {MARKUP: "dropped", "ferry timetable": "queued"}

    press(page, "Continue")
    expect(state).to_contain_text("Researching")
    may_write = threading.Event()
    world.replies["write"] = lambda request: may_write.wait(PATIENCE) and sensible_prose(request)
    places = [control.bounding_box() for control in page.locator("#controls button").all()]
    click_twice(page, button(page, "Write report"))
    expect(button(page, "Stop writing")).to_be_enabled()
    assert [control.bounding_box() for control in page.locator("#controls button").all()] == places
    may_write.set()
    report = page.frame_locator("#report iframe")
    expect(report.locator("h1")).to_have_text(SURVEY)
    expect(report.locator("section.theme").last).to_be_visible()
    expect(state).to_contain_text("Report written")

    send(page, ASK, FOLLOW_UP)
    answer = page.locator(".turn:not(.pending)")
    expect(answer).to_contain_text("opened in 1956")
    frame = page.locator("#report iframe").bounding_box()
    assert answer.bounding_box()["x"] > frame["x"] + frame["width"]

    listening = [link.laddr.ip for link in psutil.Process(served.pid).net_connections() if link.status == "LISTEN"]
    assert listening == ["127.0.0.1"]
    assert requests.get(served.address, headers={"Host": "other.example"}, timeout=PATIENCE).status_code == 400
    assert served.end() == 0
    expect(page.get_by_text("Connection to the server was lost")).to_be_visible()


def test_a_past_run_has_its_report_conversation_and_files_even_while_another_process_holds_it(world, serve, page):
    held = world.start()
    held.research(rounds=0)
    held.write_report()
    held.ask(FOLLOW_UP)
    page.goto(serve().address)
    send(page, NEW, SURVEY)
    expect(page.locator("#state")).to_contain_text("Researching")
    page.get_by_role("link", name="All runs").click()
    expect(page.locator(".run").first).to_contain_text("Researching")
    page.get_by_role("link", name=QUESTION).click()
    expect(page.frame_locator("#report iframe").locator("main")).to_contain_text(ANSWER)
    expect(page.locator(".turn")).to_contain_text("opened in 1956")

    show(page, "Files")
    files = {}
    for kind in ("md", "html", "json", "docx", "pdf", "bib"):
        with page.expect_download() as download:
            page.get_by_role("link", name=f"report.{kind}").click()
        assert download.value.suggested_filename == f"report.{kind}"
        files[kind] = Path(download.value.path()).read_bytes()
    assert all(files[kind] == (held.folder / f"report.{kind}").read_bytes() for kind in ("md", "html"))
    assert json.loads(files["json"])["question"] == QUESTION
    assert (files["docx"][:2], files["pdf"][:4]) == (b"PK", b"%PDF")
    assert b"Lake Orvane" in files["bib"]

    send(page, ASK, "Who built the Kestrel?")
    expect(page.locator("#chat")).to_contain_text("One run works at a time")
    expect(page.get_by_placeholder(ASK)).to_have_value("Who built the Kestrel?")


def test_text_that_is_too_long_stays_in_its_box(world, serve, page):
    world.report(rounds=0)
    text = ("Why is the lake so deep? " * 200)[:4349]
    page.goto(serve().address)
    for box in (NEW, ASK):
        send(page, box, text)
        expect(page.get_by_role("alert")).to_contain_text(re.compile("4,349 characters.*with --docs"))
        expect(page.get_by_placeholder(box)).to_have_value(text)
        if box == NEW:
            page.locator(".run").click()
    show(page, "Progress")
    send(page, FOCUS, text)
    expect(page.locator("#steering")).to_contain_text("A focus needs words, up to")
    expect(page.get_by_placeholder(FOCUS)).to_have_value(text)


def test_on_a_phone_every_citation_opens_in_view(world, serve, phone):
    with world.start(SURVEY) as run:
        run.research(rounds=1)
        run.write_report()
        for question in (FOLLOW_UP, QUESTION, "Which fish are commonest?"):
            run.ask(question)
    phone.goto(serve("--resume").address)
    for tab, pane in (("Report", phone.frame_locator("#report iframe")), ("Conversation", phone.locator("#chat"))):
        expect(phone.locator(".turn")).to_have_count(3)
        show(phone, tab)
        expect(pane.locator(".mark").nth(2)).to_be_visible()
        for mark in pane.locator(".mark").all():
            mark.tap()
            card = pane.locator(".card:popover-open")
            expect(card).to_be_in_viewport(ratio=0.99)
            assert card.locator(".quote").first.inner_text() in mark.locator("../..").inner_text()
            card.get_by_role("button", name="Close").tap()
            expect(card).to_have_count(0)
    assert phone.evaluate("document.documentElement.scrollWidth") == 390


def test_with_the_model_down_the_cause_is_shown_and_no_question_is_lost(world, serve, page):
    world.report(rounds=0)
    served = serve()
    world.model.stop()
    page.goto(served.address)
    send(page, NEW, SURVEY)
    expect(page.get_by_role("alert")).to_contain_text(world.model.url)
    expect(page.get_by_placeholder(NEW)).to_have_value(SURVEY)

    page.locator(".run").click()
    send(page, ASK, FOLLOW_UP)
    expect(page.locator(".turn .error")).to_contain_text(world.model.url)
    press(page, "Continue")
    expect(page.locator("#alerts")).to_contain_text(world.model.url)
    press(page, "Write report")
    expect(page.frame_locator("#report iframe").locator(".quotation").first).to_be_visible()

    world.model.start()
    press(page, "Write report")
    expect(page.frame_locator("#report iframe").locator("section.answer")).to_contain_text(ANSWER)
    press(page, "Ask again")
    expect(page.locator(".turn:not(.pending) .writing")).to_contain_text("opened in 1956")
    expect(page.locator(".turn")).to_have_count(1)


def test_with_search_down_the_cause_is_shown_and_research_goes_on_once_it_is_back(world, serve, page):
    world.web.fail("searxng")
    page.goto(serve(QUESTION).address)
    alerts = page.locator("#alerts")
    expect(alerts).to_contain_text(re.compile("The last search failed.*SearXNG.*goes on by itself"))
    press(page, "Write report")
    expect(alerts).to_contain_text(re.compile("No page could be gathered.*press Continue"))
    world.web.recover()
    press(page, "Continue")
    expect(page.locator("#activity")).to_contain_text("Lake Orvane")
    expect(page.locator("#state")).to_contain_text(re.compile(r"Researching.* [1-9] pages"))
    expect(alerts).not_to_contain_text("search failed")


def test_a_quick_chat_can_be_stopped_and_asked_again(world, serve, page):
    world.replies["step"] = world.replies["chat"] = Hang()
    page.goto(serve().address)
    page.get_by_placeholder(NEW).fill(MARKUP)
    press(page, "Quick chat")
    press(page, "Stop writing")
    expect(page.locator(".turn")).to_contain_text("Stopped before it was answered.")
    world.replies.update(step={"tool": "reply", "input": ""}, chat="Hello there.")
    press(page, "Ask again")
    expect(page.locator(".turn:not(.pending) .writing")).to_be_visible()
    expect(page.locator(".turn.pending")).to_have_count(0)  # It can outlast the answer by a moment.
    expect(page.locator(".asked")).to_have_text(MARKUP)
    expect(page.locator("#title h1")).to_have_text(MARKUP)
