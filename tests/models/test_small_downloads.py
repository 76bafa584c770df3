import threading

import pytest

from researcher import Notice, Stop
from researcher.apps.doctor import diagnose
from researcher.models.small import SmallModels
from researcher.settings import Settings
from tests.runs.helpers import notices
from tests.support.hub_server import weights
from tests.support.world import ANSWER, prose

NEEDS_THE_JUDGE = f"{ANSWER} The water of Lake Orvane is remarkably clear."
WEIGHTS = weights(3 * 10**6)


@pytest.fixture(autouse=True)
def files(hub, monkeypatch):
    """Stand-ins, whose readers only return the bytes that they were given."""
    hub.files = {"config.json": b"{}", "tokenizer.json": b"{}", "model.safetensors": WEIGHTS}
    for reader in ("Reranker", "Retriever", "Judge"):
        monkeypatch.setattr(f"researcher.models.small.{reader}", lambda at: (at / "model.safetensors").read_bytes())


@pytest.fixture
def stalled(hub):
    released = threading.Event()
    hub.most_bytes, hub.before_breaking = 10**6, released.wait
    yield
    hub.most_bytes = 0
    released.set()
    for thread in threading.enumerate():
        if thread.name == "download":
            thread.join()


def starts(hub):
    return [start for name, start in hub.downloads if name == "model.safetensors"]


def parts(tmp_path):
    return [path.stat().st_size for path in tmp_path.rglob("*.incomplete")]


def test_a_download_goes_on_through_broken_connections_and_is_made_once(hub, tmp_path):
    hub.most_bytes = 10**6
    assert SmallModels(True).reranker() == SmallModels(True).reranker() == WEIGHTS
    assert starts(hub) == [0, 10**6, 2 * 10**6, 3 * 10**6]
    assert parts(tmp_path) == []


@pytest.mark.parametrize(("ignores_ranges", "start"), [(False, 10**6), (True, 0)])
def test_a_restart_takes_up_the_one_part_that_is_left(hub, tmp_path, ignores_ranges, start):
    hub.most_bytes, hub.before_breaking = 10**6, lambda: setattr(hub, "most_bytes", 0)
    for _ in range(2):
        said = []
        assert SmallModels(True, said.append).reranker() is None
        assert "could not be downloaded" in said[-1]
    assert parts(tmp_path) == [10**6]
    hub.most_bytes, hub.ignores_ranges = None, ignores_ranges
    assert SmallModels(True).reranker() == WEIGHTS
    assert (starts(hub)[-1], parts(tmp_path)) == (start, [])


@pytest.mark.parametrize(("seconds", "second_try"), [(0, WEIGHTS), (1800, None)], ids=["later", "not at once"])
def test_a_failed_download_is_tried_again(hub, monkeypatch, seconds, second_try):
    monkeypatch.setattr("researcher.models.small.RETRY_SECONDS", seconds)
    models, files, hub.files = SmallModels(True), hub.files, {}
    assert models.reranker() is None
    hub.files = files
    assert models.reranker() == second_try


def test_a_file_that_arrives_damaged_is_not_kept(hub, tmp_path):
    hub.garbles, said = True, []
    assert SmallModels(True, said.append).reranker() is None
    assert "arrived damaged" in said[-1] and parts(tmp_path) == []


@pytest.mark.parametrize("size", [0, 5, 40, len(WEIGHTS) - 1])
def test_a_file_cut_short_is_named_by_the_run_and_the_doctor(world, tmp_path, size):
    models = SmallModels(True)
    assert models.reranker() and models.retriever() and models.judge("en")
    for file in tmp_path.rglob("model.safetensors"):
        file.write_bytes(WEIGHTS[:size])
    world.replies["write"] = NEEDS_THE_JUDGE
    report = world.report(rounds=0, small_models=True)
    assert ANSWER in prose(report) and "weaker" in report.check
    (folder,) = (tmp_path / "hub").glob("models--cross-encoder*")
    assert f"Delete {folder}" in notices(world)
    failed = [check for check in diagnose(Settings(**world.values(small_models=True))) if not check.ok]
    assert [check.name for check in failed] == [
        "helper (re-ranker)",
        "helper (passage finder)",
        "helper (sentence checker)",
    ]
    assert str(folder) in failed[0].remedy


def test_a_slow_download_holds_up_neither_research_nor_a_report_past_the_time_limit(world, stalled):
    world.replies["write"] = NEEDS_THE_JUDGE
    run = world.start(small_models=True)
    assert run.research(rounds=2) == "round limit reached"
    assert run.research(minutes=0.001) == "time limit reached"
    report = run.write_report()
    assert ANSWER in prose(report) and "weaker" in report.check


def test_a_report_that_waits_for_a_download_shows_how_far_it_is_and_can_be_stopped(world, stalled):
    run = world.start(small_models=True)
    run.research(rounds=0)
    world.on_event = lambda event: "Waiting for" in getattr(event, "text", "") and run.steer(Stop())
    assert "stopped early" in " ".join(run.write_report().notes)
    assert "Waiting for the passage finder: 1 of 134 MB." in notices(world)


def test_a_check_that_began_without_its_model_is_still_called_weak_once_it_has_come():
    downloads = []
    models = SmallModels(True, wait=downloads.append)
    assert models.judge("en") is None
    downloads[0].folder.result()
    assert models.judge("en") and models.lacks_checkers("en")
    models.unload_checkers()
    assert not models.lacks_checkers("en")


@pytest.mark.filterwarnings("error::pytest.PytestUnhandledThreadExceptionWarning")
@pytest.mark.parametrize("notice", ["Downloading", "could not be downloaded"])
def test_a_listeners_exception_at_a_download_notice_is_raised_from_the_call(world, hub, notice):
    def listen(event):
        if isinstance(event, Notice) and notice in event.text:
            raise ZeroDivisionError

    hub.files, world.on_event = {}, listen
    with pytest.raises(ZeroDivisionError):
        world.report(small_models=True)
