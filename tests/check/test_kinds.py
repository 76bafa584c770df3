"""Filler, unknowns and assessments."""

from types import SimpleNamespace

import pytest

from researcher.check import Checker, Claim, Finding, quotes_in
from researcher.models.small import SmallModels
from researcher.models.small.readers import Judgement
from researcher.text.passages import Passage
from tests.support.small_models import real_small_models

FACTS = [
    "The Federal Court fined Corvid $3 million in Australia.",
    "Corvid's first appeal was dismissed in 2017.",
    "Corvid's second appeal was dismissed in 2018.",
    "A regulator in France fined Corvid $1 million.",
]
PASSAGES = [Passage(n, n, text) for n, text in enumerate(FACTS)]
FINDINGS = [Finding(quote.text, (quote,)) for quote in quotes_in(PASSAGES)]
STORE = [*PASSAGES, Passage(9, 9, "Corvid was founded in 1996 by Ida Lund. Telnet filed a patent case against Corvid.")]


@pytest.fixture(params=["words alone", pytest.param("with the judge", marks=pytest.mark.real_model)])
def checker(request):
    models = SmallModels(False) if request.param == "words alone" else real_small_models()
    return Checker(PASSAGES, models, "When was Corvid founded?", lambda query: STORE)


@pytest.mark.parametrize(
    "text",
    ["Sure!", "Great question.", "Sure! Here is what I found.", "The main reasons are:", "I hope this helps.", "---"],
)
def test_filler_costs_the_judge_nothing(text):
    models = SmallModels(False)
    models.judge = lambda language: pytest.fail("The judge was asked.")
    assert Checker(PASSAGES, models).check(Claim(text)).kind == "filler"


def test_a_verb_is_advice_only_as_a_command():
    terms = Passage(0, 0, "Within 14 days of a purchase, Corvid's buyers get a full refund on request.")
    claim = Claim("Corvid's buyers who ask get a full refund within 14 days of a purchase.")
    assert Checker([terms], SmallModels(False)).check(claim).kind == "finding"


def test_a_lead_in_that_states_a_fact_is_checked(checker):
    assert checker.check(Claim("In Australia the Federal Court fined Corvid $3 million:")).kind == "finding"
    assert checker.check(Claim("In Australia the Federal Court fined Corvid $9 million:")).kind == "refused"


@pytest.mark.parametrize(
    "text",
    [
        "The sources do not say how the Telnet case ended.",
        "The sources give no outcome for the patent case.",
        "They do not state the amount of the legal costs.",
        "It is unclear whether Corvid paid the fine.",
        "The sources do not give the legal costs, so they do not settle which case was dearer.",
    ],
)
def test_an_unknown_survives_passages_that_are_only_on_its_subject(checker, text):
    assert checker.check(Claim(text)).kind == "unknown"


@pytest.mark.parametrize("text", ["The sources do not say when Corvid was founded.", "NOT FOUND"])
def test_an_unknown_that_the_store_answers_is_refused_with_the_answer(checker, text):
    verdict = checker.check(Claim(text))
    assert (verdict.kind, verdict.quotes[0].text) == ("refused", "Corvid was founded in 1996 by Ida Lund.")


def test_an_unknown_smuggles_in_no_fact(checker):
    assert checker.check(Claim("The sources do not say why Corvid was fined $9 million.")).kind == "refused"
    assert checker.check(Claim("Corvid bribed a judge, but the sources do not say which judge.")).kind == "refused"
    assert checker.check(Claim("Corvid bribed a judge.", marked="unknown")).kind == "refused"


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("The sources on Corvid's trial end before any verdict.", "unknown"),
        ("The only source on the trial was written before its end, so it does not say who won the appeal.", "unknown"),
        ("The sources do not give the trial's cost, and they predate any final verdict.", "unknown"),
        ("The sources do not give the trial's cost, and predate any final verdict.", "unknown"),
        ("The sources say Corvid bribed a judge before the trial.", "refused"),
    ],
)
def test_sources_that_came_too_early_are_an_unknown(checker, text, kind):
    assert checker.check(Claim(text, marked="unknown")).kind == kind


def test_the_page_that_came_too_early_does_not_refute_that_it_did():
    models = SmallModels(False)
    models.judge = lambda language: SimpleNamespace(judgements=lambda pairs: [Judgement(9, -9)] * len(pairs))
    claim = Claim("The sources end before Telnet's patent case against Corvid.", marked="unknown")
    assert Checker(PASSAGES, models, search=lambda query: STORE).check(claim).kind == "unknown"


def test_a_tag_marks_an_unknown_in_any_language():
    claim = Claim("Źródła nie podają, jak zakończyła się ta sprawa.", marked="unknown")
    assert Checker(PASSAGES, SmallModels(False)).check(claim).kind == "unknown"


@pytest.mark.parametrize(
    "text",
    [
        "Corvid's clearest defeat came in Australia.",
        "On balance, Corvid's record looks poor.",
        "Probably not.",
        "Treat Corvid's promises with caution.",
    ],
)
def test_an_assessment_waits_for_findings_and_then_cites_them(checker, text):
    assert checker.check(Claim(text)).awaits_findings
    verdict = checker.check(Claim(text), FINDINGS)
    assert verdict.kind == "assessment"
    assert verdict.quotes and {quote.text for quote in verdict.quotes} <= set(FACTS)


@pytest.mark.parametrize(
    ("text", "named"),
    [("Corvid's clearest defeat came in Canada.", "Canada"), ("Corvid's worst fine was $8 million.", "8 million")],
)
def test_an_assessment_adds_no_name_or_figure(checker, text, named):
    assert named in checker.check(Claim(text), FINDINGS).reason


def test_a_tag_does_not_save_a_failed_statement_of_fact(checker):
    for text in ("Corvid was fined $3 million in 2018.", "Corvid bribed the judge.", "Overall, Corvid won the appeal."):
        assert checker.check(Claim(text, marked="assessment"), FINDINGS).kind == "refused", text


def test_a_summary_rests_on_findings_whose_passages_it_was_not_shown():
    claim = Claim("Corvid was fined $3 million in Australia, and in France a regulator fined it $1 million.")
    verdict = Checker([], SmallModels(False)).check(claim, FINDINGS)
    assert (verdict.kind, [quote.text for quote in verdict.quotes]) == ("finding", [FACTS[0], FACTS[3]])


@pytest.mark.real_model
def test_a_tally_of_findings_must_not_contradict_them():
    checker = Checker(PASSAGES, real_small_models())
    assert checker.check(Claim("Corvid lost both appeals."), FINDINGS).kind in ("finding", "assessment")
    assert checker.check(Claim("Corvid won both appeals."), FINDINGS).kind == "refused"


def test_an_unknown_is_not_answered_from_another_section_s_case():
    pages = ["In Australia the refund case began. Corvid was fined in 2016.", "The French resale case began in Paris."]
    checker = Checker([Passage(n, n, text) for n, text in enumerate(pages)], SmallModels(False))
    text = "The sources do not say when Corvid was fined."
    assert checker.check(Claim(text, section="French resale case")).kind == "unknown"
    assert checker.check(Claim(text, section="Refund case in Australia")).kind == "refused"


def test_a_failed_fact_is_not_relabelled_for_a_word_that_it_took_from_its_source():
    page = Passage(7, 7, "The court examined Corvid's most favoured nation clause.")
    claim = Claim("The court in Australia examined and struck down Corvid's most favoured nation clause for good.")
    findings = [*FINDINGS, Finding(page.text, tuple(quotes_in([page])))]
    assert Checker([page], SmallModels(False)).check(claim, findings).kind == "refused"


def test_what_someone_did_not_say_is_a_finding():
    text = "It did not specify the activities."
    checker = Checker([Passage(1, 1, f"The ministry banned the site. {text}")], SmallModels(False))
    assert checker.check(Claim(text, before=("The ministry banned the site.",))).kind == "finding"


def test_a_question_is_no_assessment():
    checker = Checker([Passage(1, 1, "The facts about the lake's fish are these.")], SmallModels(False))
    assert checker.check(Claim("What are the best facts about the lake's fish?")).kind == "filler"


@pytest.mark.parametrize(("share", "kind"), [("33.3%", "assessment"), ("about 33%", "assessment"), ("43%", "refused")])
def test_a_sums_result_rests_on_its_inputs_whatever_the_words_around_it(checker, share, kind):
    inputs = (*FINDINGS[3].quotes, *FINDINGS[0].quotes)
    worked = Finding("1 / 3 × 100 ≈ 33.3333", inputs, is_sum=True)
    verdict = checker.check(
        Claim(f"Next to Australia's, Corvid's bill in France came to {share}."), [*FINDINGS, worked]
    )
    assert verdict.kind == kind
    assert kind == "refused" or verdict.quotes == inputs
