"""A capable model is asked afresh about doubtful sentences, once it has passed the known cases."""

import re
from contextlib import closing

import pytest

from researcher.check import Checker, Claim, Finding, Verdict, quotes_in
from researcher.check.support import Support
from researcher.models.small import SmallModels
from researcher.store.folder import RunFolder
from researcher.text.passages import Passage
from researcher.writing.composition import Composition
from tests.support.world import ANSWER, World, answer_of

REWORDED = "Sonar soundings taken aboard the Kestrel date from 1987."


def referee(*upheld):
    """Right about the known cases. Otherwise it upholds these claims, with the quotes that name the Kestrel."""

    def rule(request):
        claim = request.user.rpartition("Claim: ")[2].strip()
        quotes = re.findall(r"^(\d+)\. .*(?:ship Kestrel|40,000)", request.user, re.M)
        return {"quotes": quotes, "lacking": "", "supported": claim in upheld or "lost its challenge" in claim}

    return rule


def test_a_rewording_is_kept_on_appeal_with_the_quote_that_the_referee_chose(world):
    world.replies |= {"write": f"{REWORDED} {ANSWER}", "appeal": referee(REWORDED)}
    report = world.report()
    assert answer_of(report) == [REWORDED, ANSWER]
    assert [c.quote for c in report.sections[0].sentences[0].citations] == [
        "The survey ship Kestrel measured it in 1987."
    ]
    assert "1 doubtful sentence" in report.check


def test_a_refusal_stands_if_the_referee_agrees_with_it(world):
    world.replies |= {"write": f"{ANSWER} {REWORDED}", "appeal": referee()}
    report = world.report()
    assert (answer_of(report), [item.text for item in report.left_out]) == ([ANSWER], [REWORDED])


def test_a_model_that_upholds_everything_is_not_heard(world):
    world.replies |= {"write": f"{ANSWER} {REWORDED}", "appeal": {"quotes": [1], "lacking": "", "supported": True}}
    assert answer_of(world.report()) == [ANSWER]
    assert not any(REWORDED in request.user for request in world.prompts("appeal"))


def test_no_referee_can_vouch_for_a_figure_that_the_pages_lack(world):
    invented = REWORDED.replace("1987", "1991")
    world.replies |= {"write": f"{ANSWER} {invented}", "appeal": referee(invented)}
    assert answer_of(world.report()) == [ANSWER]


def test_a_small_model_is_never_asked(tmp_path):
    with World(tmp_path, model="tiny:2b") as world:
        world.replies["write"] = f"{ANSWER} {REWORDED}"
        assert answer_of(world.report()) == [ANSWER]
        assert not world.prompts("appeal")


@pytest.mark.parametrize(("ruling", "kind"), [([], "refused"), (None, "finding")])
def test_a_narrow_pass_is_overturned_by_a_ruling_but_not_by_silence(ruling, kind):
    page = Passage(1, 1, ANSWER)
    narrow = Verdict("finding", tuple(quotes_in([page])), is_narrow=True)
    verdict = Checker([page], SmallModels(False)).appeal(Claim("Orvane is shallow."), narrow, [], lambda case: ruling)
    assert verdict.kind == kind


@pytest.mark.parametrize(
    ("text", "published", "date", "kind"),
    [
        ("Last June the ferry was withdrawn.", "2016-03-29", "June 2015", "finding"),
        ("In June the ferry is withdrawn, and the pier goes in 2016.", None, "June 2015", "finding"),
        ("3 June 2015\nToday the ferry was withdrawn.", None, "June 2015", "finding"),
        ("Last June the ferry was withdrawn.", "2016-03-29", "June 2012", "refused"),
        ("Last June the ferry was withdrawn.", "2016-03-29", "July 2015", "refused"),
        ("The ferry failed in June, and went a month later.", "2016-03-29", "July 2015", "finding"),
        ("Last year the ferry was withdrawn.", "2016-03-29", "2015", "finding"),
        ("Next year the ferry is withdrawn.", "2016-03-29", "2015", "refused"),
        ("Last June the ferry was withdrawn.", None, "June 2015", "refused"),
        ("On Wednesday the ferry was withdrawn.", "2012-07-19", "18 July 2012", "finding"),
        ("On Wednesday the ferry was withdrawn.", "2012-07-19", "17 July 2012", "refused"),
        ("On Wednesday the ferry was withdrawn.", None, "18 July 2012", "refused"),
        ("In June 2016 the ferry was withdrawn.", "2016-07-01", "June 2015", "refused"),
        ("The pier opened in June 2015. Today the ferry was withdrawn.", None, "June 2015", "refused"),
    ],
)
def test_a_referee_may_read_a_date_from_the_page_but_not_change_one(text, published, date, kind):
    checker = Checker([Passage(1, 1, text, published=published)], SmallModels(False))
    refused = Verdict("refused", reason="the sources do not say this")

    def upholding(case):
        return [quote for quote in case.quotes if "ferry" in quote.text]

    assert checker.appeal(Claim(f"The ferry stopped in {date}."), refused, [], upholding).kind == kind


def test_a_narrow_pass_that_nobody_settles_is_named_to_the_reader(tmp_path, monkeypatch):
    measured = "The survey ship Kestrel measured it in 1987."
    monkeypatch.setattr(Support, "is_narrow", property(lambda support: "Kestrel" in support.statement.text))
    with World(tmp_path, model="tiny:2b") as world:
        world.replies["write"] = f"{ANSWER} {measured}"
        report = world.report()
        note = report.notes[-1]
        assert "only narrowly" in note and note.endswith(f": “{measured}”")
        with closing(RunFolder(report.folder)) as folder:
            assert Composition.continuing(report, folder.store).narrow == [measured]


def test_a_bare_number_does_not_keep_the_sentence_with_that_figure_from_the_referee():
    gallery = [Passage(n, 1, f"Norvik showed new boats at the fair.\n14.\nPhoto {'abcdefghij'[n]}") for n in range(10)]
    counted = Passage(10, 1, "All 14 float.")
    claim, cases = Claim("Norvik showed 14 new boats at the fair."), []
    Checker([*gallery, counted], SmallModels(False)).appeal(claim, Verdict("refused"), [], cases.append)
    assert counted.text in [quote.text for quote in cases[0].quotes]


@pytest.mark.parametrize(("cited", "hearings", "kind"), [({1}, 2, "finding"), (set(), 1, "refused")])
def test_a_refusal_is_heard_again_with_the_rest_of_the_pages_that_the_writer_cited(cited, hearings, kind):
    alike = [Passage(n, 1, f"The failure turned out badly for pier {'abcdefghij'[n]}.") for n in range(10)]
    source, cases = Passage(10, 1, "After the flop, those on the fence came out against it."), []

    def ask(case):
        cases.append(case)
        return [quote for quote in case.quotes if quote.passage == source]

    claim = Claim("The failure turned undecided people into opponents.", pointed_at=frozenset(cited))
    verdict = Checker([*alike, source], SmallModels(False)).appeal(claim, Verdict("refused"), [], ask)
    assert (len(cases), verdict.kind) == (hearings, kind)


@pytest.mark.parametrize(("published", "kind"), [("2015-03-06", "finding"), ("2015-04-06", "refused")])
def test_a_date_that_the_cited_page_lacks_is_heard_with_the_closest_passage_that_has_it(published, kind):
    cited = [Passage(n, 1, f"Norvik showed its ferry at the fair, by pier {'abcdefghij'[n]}.") for n in range(10)]
    dated = Passage(10, 2, "The fair took place this week.", published=published)
    stranger = Passage(11, 3, "Rain is expected.", published="2015-03-01")

    def ask(case):
        return [case.quotes[0], case.quotes[-1]] if case.quotes[-1].passage == dated else []

    claim = Claim("In March 2015 Norvik showed its ferry at the fair.", pointed_at=frozenset({1}))
    verdict = Checker([*cited, stranger, dated], SmallModels(False)).appeal(claim, Verdict("refused"), [], ask)
    assert verdict.kind == kind


def test_a_summarys_refusal_is_heard_again_with_more_findings():
    pages, cases = [Passage(n, n, f"Pier {n} was rebuilt.") for n in range(60)], []
    findings = [Finding(quote.text, (quote,)) for quote in quotes_in(pages)]
    claim = Claim("The harbour was renewed.", restates=True)
    Checker(pages, SmallModels(False)).appeal(
        claim, Verdict("refused"), findings, lambda case: cases.append(case) or []
    )
    assert [len(case.quotes) for case in cases] == [40, 60]


@pytest.mark.parametrize(
    ("mark", "upheld", "kind"), [("", 1, "finding"), ("", 0, "assessment"), (" [reading]", 1, "assessment")]
)
def test_a_reported_opinion_is_heard_as_a_finding_before_it_is_called_the_models_own(world, mark, upheld, kind):
    reported = "The survey suggests great depth."
    world.replies |= {"write": f"{ANSWER} {reported}{mark}", "appeal": referee(*[reported] * upheld)}
    assert [sentence.kind for sentence in world.report().sections[0].sentences] == ["finding", kind]


@pytest.mark.parametrize(("upheld", "kind"), [(("ferry", "strike"), "finding"), (("strike",), "unknown")])
def test_a_summary_may_say_what_the_report_left_open(upheld, kind):
    passage = Passage(1, 1, "The ferry was withdrawn.")
    findings = [Finding(passage.text, tuple(quotes_in([passage])))]
    claim = Claim("The ferry went; the strike's end is open.", restates=True, left_open=("No page ends the strike.",))

    def upholding(case):
        assert len(case.quotes) == 2
        return [quote for quote in case.quotes if any(word in quote.text for word in upheld)]

    verdict = Checker([passage], SmallModels(False)).appeal(claim, Verdict("refused"), findings, upholding)
    assert (verdict.kind, verdict.quotes) == (kind, findings[0].quotes if kind == "finding" else ())


def test_a_summary_that_rests_on_unknowns_alone_cites_the_findings_on_their_matters():
    texts = ["The ferry was withdrawn.", "The crews began a strike.", "The council sued the port."]
    findings = [Finding(q.text, (q,)) for q in quotes_in(Passage(n, n, text) for n, text in enumerate(texts))]
    left_open = ("No page ends the strike.", "No page says whether the council won.")
    claim = Claim("A strike and a suit have no known end.", restates=True, left_open=left_open)
    verdict = Checker([], SmallModels(False)).appeal(
        claim, Verdict("refused"), findings, lambda case: [q for q in case.quotes if q.text in left_open]
    )
    assert (verdict.kind, {quote.text for quote in verdict.quotes}) == ("assessment", set(texts[1:]))
