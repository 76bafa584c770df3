"""A refused sentence may lose words, and nothing else may happen to it."""

import pytest

from researcher.writing.cuts import is_a_cut, may_be_trimmed, undated
from tests.support.world import ANSWER, World, answer_of
from tests.writing.test_appeals import referee

REFUSED = "Sonar soundings were taken aboard the Kestrel, the last in 1991."
TRIMMED = "Sonar soundings were taken aboard the Kestrel."


def test_a_trimmed_sentence_that_wins_its_appeal_is_published_and_the_whole_one_is_listed(world):
    world.replies |= {"write": f"{ANSWER} {REFUSED}", "appeal": referee(TRIMMED), "trim": {"sentence": TRIMMED}}
    report = world.report()
    assert answer_of(report) == [ANSWER, TRIMMED]
    assert "Kestrel" in report.sections[0].sentences[1].citations[0].quote
    [left_out] = report.left_out
    assert left_out.text == REFUSED and left_out.reason.endswith("published without some of its words")
    assert "measured it in 1987" in world.prompts("trim")[0].user


@pytest.mark.parametrize(
    ("trimmed", "upheld"),
    [
        (TRIMMED, False),
        ("The survey ship Kestrel measured it in 1987.", True),
        ("Sonar soundings were taken aboard the Kestrel in 1991.", True),
        ("", True),
    ],
    ids=["loses its appeal", "another claim", "keeps the false figure", "nothing is left"],
)
def test_otherwise_the_refusal_stands(world, trimmed, upheld):
    world.replies |= {"write": f"{ANSWER} {REFUSED}", "appeal": referee(*[trimmed] * upheld)}
    world.replies["trim"] = {"sentence": trimmed}
    report = world.report()
    assert (answer_of(report), [item.text for item in report.left_out]) == ([ANSWER], [REFUSED])
    assert len(world.prompts("trim")) == 1


@pytest.mark.parametrize(("model", "appeal"), [("tiny:2b", referee(TRIMMED)), ("big:8b", {"supported": False})])
def test_a_model_that_hears_no_appeals_trims_nothing(tmp_path, model, appeal):
    with World(tmp_path, model=model) as world:
        world.replies |= {"write": f"{ANSWER} {REFUSED}", "appeal": appeal}
        assert answer_of(world.report()) == [ANSWER]
        assert not world.prompts("trim")


@pytest.mark.parametrize(
    ("sentence", "shorter", "is_cut"),
    [
        ("In 2018, the firm lost both appeals.", "The firm lost both appeals.", True),
        ('He called it "a very bad law" in 2018.', 'He called it "a very bad law."', True),
        ('He called it "a very bad law" in 2018.', 'He called it "a bad law".', False),
        ('He called it "a good law gone bad" in 2018.', 'He called it "a good law".', False),
        ("He called it ‘a very bad law’ in 2018.", "He called it ‘a bad law’.", False),
        ("The firm lost both appeals in May 2018.", "The firm lost both appeals.", True),
        ("The firm denied that it bribed the mayor.", "The firm bribed the mayor.", False),
        ("The firm did not lose, but it did win costs.", "The firm did not win costs.", False),
        ("The firm did not lose both appeals.", "The firm did lose both appeals.", False),
        ("The filter may halve the mill's emissions.", "The filter halve the mill's emissions.", False),
        ("The firm was fined $1.6 million in May.", "The firm was fined $6 million.", False),
        ("The firm was fined $3 million in May.", "The firm was fined €3 million.", False),
        ("The port sued the firm in May.", "The firm sued the port.", False),
        ("The firm lost both appeals.", "The firm lost both appeals.", False),
        ("The firm lost both of its appeals.", "The firm lost.", False),
    ],
)
def test_a_cut_only_deletes(sentence, shorter, is_cut):
    assert is_a_cut(shorter, sentence, "en") == is_cut


def test_a_cut_in_chinese_is_by_characters():
    assert is_a_cut("该公司输掉了两次上诉。", "该公司于2018年输掉了两次上诉。", "zh")
    assert not is_a_cut("该公司赢得了两次上诉。", "该公司于2018年输掉了两次上诉。", "zh")


def test_nothing_is_trimmed_in_a_language_whose_negations_are_unknown():
    assert not may_be_trimmed("その会社は2018年に二度の控訴で敗訴しなかった。", "ja")


def test_code_cuts_no_date_that_its_phrase_needs():
    assert undated("The firm lost both of its appeals, the last in 2018.") == ""
    assert undated("After a long trial, the firm appealed in 2018.") == "After a long trial, the firm appealed."
