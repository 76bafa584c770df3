"""Sentences here are paraphrases, since a copied one skips most of the check."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from researcher.check import Checker, Claim
from researcher.check.quotes import Sources
from researcher.models.small import SmallModels
from researcher.text.passages import Passage
from researcher.text.tokens import tokenise
from tests.support.small_models import real_small_models

PAGE = (
    "Norvik Steel bought Halden Metals for $1.2 billion in March 2019. The plant employs 4,500 workers. "
    "The union did not oppose the deal. Output may fall next spring. The rail link is 14 km long. "
    "Exports to Austria rose by 6.5% in 2020. The furnace was built in 1952 and rebuilt in 1998. "
    "Each batch holds 10⁶ pellets. The yard reached -12 °C that winter."
)
FEES = {"Acme Logistics": 500, "Borealis Logistics": 700, "Corvid Foods": 950}
PROGRAMMES = Passage(
    1,
    1,
    "Steam Greenlight charged developers a one-time fee of $90. Games were chosen by a community vote. "
    "Steam Direct costs $100 per game. Valve reviews each submission briefly.",
    title="Steam Greenlight is closing",
)


@pytest.fixture(params=["words alone", pytest.param("with the judge", marks=pytest.mark.real_model)])
def models(request):
    return SmallModels(False) if request.param == "words alone" else real_small_models()


def check(sentence, *texts, models=None, question="", before=(), **page):
    passages = [Passage(n, n, text, **page) for n, text in enumerate(texts or [PAGE])]
    return Checker(passages, models or SmallModels(False), question).check(Claim(sentence, before))


def contracts():
    for page, (company, fee) in enumerate(FEES.items()):
        about = {"title": "Services Agreement", "url": f"file:///contracts/{page}.txt"}
        parties = f'This agreement is between Northwind (the "Provider") and {company} (the "Client").'
        yield Passage(2 * page, page, parties, **about)
        yield Passage(2 * page + 1, page, f"The Client shall pay a monthly fee of ${fee}.", position=3, **about)


@pytest.mark.parametrize(
    "sentence",
    [
        "In March 2019, Norvik Steel bought Halden Metals for 1,200 million dollars.",
        "Halden Metals was bought by Norvik Steel in 2019.",
        "The plant employs 4500 workers.",
        "The union didn't oppose the deal.",
        "The rail link is fourteen kilometres long.",
        "In 2020 exports to Austria rose 6.5 percent.",
        "Each batch holds 10^6 pellets.",
        "According to the sources, the furnace was rebuilt in 1998.",
    ],
)
def test_the_same_facts_in_other_words_or_formats_are_kept(sentence, models):
    verdict = check(sentence, models=models)
    assert (verdict.kind, len(verdict.quotes)) == ("finding", 1)
    assert verdict.quotes[0].text in PAGE


@pytest.mark.parametrize(
    ("sentence", "named"),
    [
        ("The plant employs 5,400 workers.", "5,400"),
        ("Norvik Steel bought Halden Metals for $1.2 million in March 2019.", "million"),
        ("Norvik Steel bought Halden Metals for €1.2 billion in March 2019.", "€"),
        ("Norvik Steel bought Halden Metals in May 2019.", "May"),
        ("The rail link is 14 miles long.", "miles"),
        ("Exports to Australia rose by 6.5% in 2020.", "Australia"),
        ("The furnace was built in 1998.", "1998"),
        ("Each batch holds 106 pellets.", "106"),
        ("The yard reached 12 °C that winter.", "12"),
        ("The union did oppose the deal.", "negation"),
        ("The plant never employs 4,500 workers.", "negation"),
        ("Output will fall next spring.", "certain"),
        ("Halden Metals bought Norvik Steel for $1.2 billion in March 2019.", "where the quote says"),
        ("The plant employs 4,500 workers, thanks to generous subsidies from local government.", "do not say"),
        ("The plant employs 4,500 workers https://example.org/workers.", "link"),
        ("Bananas are yellow.", "do not say"),
    ],
)
def test_a_changed_or_added_detail_is_refused_and_named(sentence, named, models):
    verdict = check(sentence, models=models)
    assert verdict.kind == "refused"
    assert named in verdict.reason


@pytest.mark.parametrize(
    ("page", "sentence", "kept"),
    [
        ("The storm killed 12 and injured 30 in Manila.", "The storm killed 42 in Manila after landfall.", False),
        ("The storm killed 12 and injured 30 in Manila.", "In Manila the storm killed 30 and injured 12.", False),
        ("South Korea exported 40 ships in 2019.", "North Korea exported 40 ships in 2019.", False),
        ("In 2019, 40 ships were exported from Austria.", "Australia exported 40 ships in 2019.", False),
        ("In 2019, 40 ships were exported from Austria.", "Austria exported 40 ships in 2019.", True),
        ("Orvik shipped its first PC in 2015.", "Orvik shipped its first PCs in 2015.", True),
        ("There is no evidence that the dye harms bees.", "The dye harms bees.", False),
        ("It is a myth that the dye harms bees.", "The dye harms bees.", False),
        ("Does the dye harm bees? No.", "The dye harms bees.", False),
        ("Less than 5% of the hives died.", "More than 5% of the hives died.", False),
        ("The bridge opened to traffic in 1932.", "In 2023, the bridge opened to traffic.", False),
        ("The safe dose is 2.125 mg a day.", "The safe dose is 2,125 mg a day.", False),
        ("Rain fell across Niger all week.", "Rain fell across Nigeria all week.", False),
        ("Orvik won the final.\n8 Dana Roth\n9 Ida Lund", "Dana Roth won the final.", False),
        (
            "Orvik sued the mill over noise. In 2016 Orvik built a long stone pier for visiting yachts.",
            "Orvik sued the mill over noise in 2016.",
            False,
        ),
        (
            "The club had 53.3 million members as of January 2025. In 2024 it opened a new stadium by the river.",
            "The club had 53.3 million members as of 2024.",
            False,
        ),
        ("Denmark did not approve the merger of the mills.", "The merger of the mills was approved by Denmark.", False),
        ("The lighthouse is 95 m tall.", "The lighthouse is 95 feet tall.", False),
        ("The lighthouse is 95 m tall.", "The lighthouse is 95 metres tall.", True),
        ("The bridge opened to traffic in 1932.", "No, the bridge opened in 1932.", True),
        ("The world has 8,045,311,447 people.", "The world has about 8 billion people.", True),
        ("The world has 8,045,311,447 people.", "The world has about 9 billion people.", False),
        ("The dam will cost 10 to 20 million.", "The dam will cost 10 million to 20 million.", True),
        ("The plant cut 21 of its 900 workers.", "The plant cut 21% of its workers.", False),
        ("The plant cut workers on 21 June.", "The plant cut about 20% of its workers in June.", False),
        ("The plant cut between 10 and 21% of its workers.", "The plant cut 10% to 21% of its workers.", True),
        ("In percent\nWorkers cut at Orvik | 21", "Workers cut at Orvik were 21%.", True),
        ("Half of the pupils cycle to school.", "50% of the pupils cycle to school.", True),
        ("Deposits must be returned within 14 days.", "Deposits must be returned within two weeks.", True),
        ("The brewery from Belgium won the prize.", "The Belgian brewery won the prize.", True),
        ("The club won the league in 2007–2008.", "In 2007-08 the club won the league.", True),
        ("The mill ran 23 Dec 2016 - 27 Sep 2025.", "The mill ran from 23 December 2016 to 27 September 2025.", True),
        ("News, 02/13/2017.\nValve is closing Greenlight.", "February 2017: Valve is closing Greenlight.", True),
        ("News, 02/13/2017.\nValve is closing Greenlight.", "March 2017: Valve is closing Greenlight.", False),
        ("Fines totalled €7.8 million. Valve's fine was €1.6 million.", "Valve's fine was 21% of the total.", True),
        ("Fines totalled €7.8 million. Valve's fine was €1.6 million.", "Valve's fine was 31% of the total.", False),
    ],
)
def test_changes_of_meaning_are_told_from_changes_of_wording(page, sentence, kept, models):
    assert check(sentence, page, published="2023-05-01", models=models).kind == ("finding" if kept else "refused")


def test_each_part_of_a_sentence_is_cited_and_a_false_part_refuses_the_whole(models):
    pages = "The Kestrel mapped Lake Orvane.", "Tarnholm has a large shipyard.", "The Heron sank near Tarnholm in 1961."
    verdict = check("Lake Orvane was mapped by the Kestrel, but in 1961 the Heron sank.", *pages, models=models)
    assert [quote.text for quote in verdict.quotes] == [pages[0], pages[2]]
    assert check("Lake Orvane was mapped by the Kestrel, but in 1961 the Kestrel sank.", *pages, models=models).reason


@pytest.mark.parametrize("company", FEES)
@pytest.mark.parametrize("fee", FEES.values())
def test_a_fee_stays_with_its_own_contract(company, fee, models):
    checker = Checker(contracts(), models)
    for claim in (
        Claim(f"{company} pays Northwind a monthly fee of ${fee}."),
        Claim(f"${fee}", headings=(company, "Monthly Fee")),
        Claim(f"Its monthly fee is ${fee}.", before=(f"There is an agreement with {company}.",)),
    ):
        assert checker.check(claim).kind == ("finding" if FEES[company] == fee else "refused"), claim


def test_a_fee_is_not_lent_to_a_contract_whose_own_fee_is_not_in_the_prompt(models):
    checker = Checker([passage for passage in contracts() if passage.id != 1], models)
    assert "Acme" in checker.check(Claim("Acme Logistics pays a monthly fee of $700.")).reason


@pytest.mark.parametrize(
    ("cell", "column", "kept"),
    [
        ("$100 per game", "Steam Direct", True),
        ("$100 per game", "Steam Greenlight", False),
        ("$100 per game", "Greenlight", False),
        ("$90, one-time", "Greenlight", True),
        ("$90, one-time", "Steam Direct", False),
    ],
)
def test_a_cell_is_about_its_row_and_column(cell, column, kept, models):
    verdict = Checker([PROGRAMMES], models).check(Claim(cell, headings=("Fee", column)))
    assert verdict.kind == ("finding" if kept else "refused")


def test_a_fragment_is_read_with_the_question(models):
    page, question = (
        "Lake Orvane is 412 metres deep. The dam at Tarnholm is 95 metres high.",
        "How deep is Lake Orvane?",
    )
    assert check("412 metres.", page, question=question, models=models).kind == "finding"
    assert check("95 metres.", page, question=question, models=models).kind == "refused"


def test_that_year_is_the_year_of_the_sentence_before(models):
    page, sentence = (
        "In December 2016 the court fined Corvid $3 million.",
        "Later that year, it fined Corvid $3 million.",
    )
    assert check(sentence, page, before=("The court ruled in March 2016.",), models=models).kind == "finding"
    assert "2014" in check(sentence, page, before=("The court ruled in March 2014.",), models=models).reason


@pytest.mark.real_model
def test_a_name_from_a_page_about_a_namesake_is_refused():
    passages = [
        Passage(1, 1, "She provided the voice of Tilly in the cartoon Skyfolk.", title="Ada Brandt"),
        Passage(2, 2, "Tea with Tilly stars Nora Veldt.", title="Tea with Tilly"),
    ]
    checker = Checker(passages, real_small_models())
    assert checker.check(Claim("The voice of Tilly in Skyfolk was provided by Nora Veldt.")).kind == "refused"
    assert checker.check(Claim("The voice of Tilly in Skyfolk was provided by Ada Brandt.")).kind == "finding"


def test_another_pages_year_dates_its_own_event_but_not_this_pages_figure(models):
    crowd, prize = "The Orvane Regatta drew 9,000 visitors.", "The 2018 Orvane Regatta had a silver cup as its prize."
    assert "2018" in check("The 2018 Orvane Regatta drew 9,000 visitors.", crowd, prize, models=models).reason
    founding = "The Orvane Regatta was founded in 1952."
    assert not check("The Orvane Regatta, founded in 1952, drew 9,000 visitors.", crowd, founding, models=models).reason


def test_a_total_is_kept_only_if_the_quoted_figures_give_it(models):
    wings = "The north wing has 40 beds.", "The south wing has 25 beds."
    assert len(check("The north wing and south wing have 65 beds together.", *wings, models=models).quotes) == 2
    assert not check("The north wing and south wing have 65 beds together.", *wings, models=models).reason
    assert check("The north wing and south wing have 66 beds together.", *wings, models=models).reason


def test_a_pages_title_and_date_supply_what_its_sentence_leaves_out(models):
    sentence, text = "In 2021 Orvane froze in early December.", "It froze in early December."
    assert check(sentence, text, title="Lake Orvane", published="2021-12-20", models=models).kind == "finding"
    assert check(sentence, text, models=models).kind == "refused"


def test_a_title_can_be_quoted(models):
    verdict = check(
        "Corvid was sued by Telnet over patents.", "Read on.", title="Telnet sued Corvid over patents", models=models
    )
    assert (verdict.kind, [quote.text for quote in verdict.quotes]) == ("finding", ["Telnet sued Corvid over patents"])


def test_the_page_that_the_model_points_at_is_preferred_but_proves_nothing():
    checker = Checker([Passage(n, n, "The plant employs 4,500 workers.") for n in (1, 2)], SmallModels(False))
    pointed = frozenset({2})
    assert checker.check(Claim("The plant employs 4500 workers.", pointed_at=pointed)).quotes[0].passage.page_id == 2
    assert checker.check(Claim("The plant employs 4600 workers.", pointed_at=pointed)).kind == "refused"


@pytest.mark.parametrize(
    ("text", "kept", "refused"),
    [
        (
            "Le lac a une profondeur de 1 200 mètres.",
            "La profondeur du lac est de 1200 mètres.",
            "Le lac a 120 mètres.",
        ),
        ("Озеро замерзает в декабре каждый год.", "Каждый год озеро замерзает в декабре.", "Озеро не замерзает."),
        ("这个湖的最大深度是412米。", "湖的最大深度是412米。", "这个湖的最大深度是421米。"),
    ],
)
def test_other_languages_are_checked_too(text, kept, refused, models):
    assert check(kept, text, models=models).kind == "finding"
    assert check(refused, text, models=models).kind == "refused"


@pytest.mark.real_model
@pytest.mark.parametrize(
    ("page", "sentence", "kept"),
    [
        (PAGE, "Norvik Steel acquired the company Halden Metals.", True),
        (PAGE, "The factory has a staff of 4,500.", True),
        (PAGE, "Exports to Austria fell by 6.5% in 2020.", False),
        ("Orvane is the deepest lake in the country.", "The country's shallowest lake is Orvane.", False),
        ("The show first aired on television in the United Kingdom.", "The show was first on TV in the UK.", True),
        ("The shop sells maps and compasses.", "The shop sells two things, maps and compasses.", True),
        ("The court fined Corvid $3 million over refunds.", "The court fined Corvid $3 million for tax fraud.", False),
        (PAGE, "Das Werk beschäftigt 4.500 Arbeiter.", True),
        (PAGE, "Das Werk beschäftigt 9.000 Arbeiter.", False),
        (PAGE, "Les exportations vers l'Autriche ont augmenté de 6,5 % en 2020.", True),
        (PAGE, "Les exportations vers l'Autriche ont baissé de 6,5 % en 2020.", False),
        (PAGE, "Norvik Steel kupił Halden Metals za 1,2 miliarda dolarów w marcu 2019 roku.", True),
        (PAGE, "Le chat dort sur le canapé.", False),
    ],
)
def test_the_judges_tell_paraphrase_and_translation_from_distortion(page, sentence, kept):
    assert check(sentence, page, models=real_small_models()).kind == ("finding" if kept else "refused")


AWKWARD = st.text(st.sampled_from("aZ 19.,-−^⁶²%$万年月不é\n[]()'٣/:;\x00"), max_size=60) | st.text(max_size=60)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(AWKWARD, AWKWARD, st.sampled_from([(), ("Fee", "Acme")]))
def test_any_finding_has_verbatim_quotes_and_any_refusal_a_reason(sentence, page, headings):
    verdict = Checker([Passage(1, 1, page)], SmallModels(False)).check(Claim(sentence, headings=headings))
    assert verdict.quotes or verdict.kind != "finding"
    assert bool(verdict.reason) == (verdict.kind == "refused")
    assert all(quote.text in page for quote in verdict.quotes)


@settings(derandomize=True, deadline=None)
@given(st.integers(1, 10**6), st.integers(1, 10**6))
def test_a_number_passes_exactly_when_it_is_the_pages(stated, claimed):
    page = f"The harbour handled {stated:,} containers during the strike."
    assert check(f"During the strike the harbour handled {stated} containers.", page).kind == "finding"
    assert (check(f"The harbour handled {claimed:,} containers.", page).kind == "finding") == (claimed == stated)


def test_a_denial_counts_only_for_the_clause_that_has_it():
    page = "The mill says that three staff were hurt at work, and that nine injuries were not work related."
    assert check("The mill says three staff were hurt at work.", page).kind == "finding"
    assert "negation" in check(page.replace(" not ", " "), page).reason


def test_a_links_date_counts_but_its_words_support_nothing():
    page = "The court fined Norvik.\nArchived from http://example.org/2016/3/29/halden-metals-closed"
    assert check("The court fined Norvik in 2016.", page).kind == "finding"
    assert check("Halden Metals closed.", page).kind == "refused"


def test_a_link_filed_under_a_month_gives_no_other():
    page = "The court fined Norvik.\nArchived from http://example.org/2010/11/halden-metals-closed"
    assert check("The court fined Norvik in November 2010.", page).kind == "finding"
    assert check("The court fined Norvik in 2011.", page).kind == "refused"


@pytest.mark.parametrize("link", ["mailto:?subject=Norvik%20share%20fines", "https://example.org?q=Norvik%20%20fines"])
def test_a_links_escapes_are_no_percentages(link):
    assert check("Norvik's share of the fines was 20%.", f"Norvik paid its share of the fines {link}").kind == "refused"


@pytest.mark.parametrize("published", ["2016-03-29", None])
def test_a_pages_heading_copied_from_the_prompt_is_no_finding(published):
    title = "Court rules that Norvik broke the law"
    assert check(f"{title} (2016-03-29)", title=title, published=published).kind == "filler"


@pytest.mark.parametrize(("cited", "pages"), [({1}, {1}), ({1, 2}, {1, 2})])
def test_ordinary_words_bring_no_quote_from_a_page_that_the_writer_did_not_cite(cited, pages):
    own = Passage(1, 1, "Norvik asked the harbour court for triple damages against the council.")
    other = Passage(2, 2, "A clinic paid its legal fees.")
    claim = Claim("Norvik asked the harbour court for triple damages with legal fees.")
    tokens = tokenise(claim.text, "en")
    tries = Sources([own, other]).by_words(tokens, [], frozenset(cited))
    assert {quote.page for quotes in tries for quote in quotes} == pages
