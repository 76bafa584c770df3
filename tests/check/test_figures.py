from decimal import Decimal

import pytest

from researcher.check import Checker, Claim, date_in, stated_values
from researcher.models.small import SmallModels
from researcher.text.passages import Passage


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("8.2 billion people", ["8.2", "8200000000"]),
        ("up 5%", ["5", "0.05"]),
        ("a fine of $1.6 million for 4,500 workers", ["1.6", "1600000", "4500"]),
        ("twenty-five beds", ["25"]),
        ("no figures", []),
    ],
)
def test_a_figure_has_every_value_that_it_can_be_read_as(text, values):
    assert stated_values(text) == set(map(Decimal, values))


@pytest.mark.parametrize(
    ("text", "date"),
    [
        ("September 2013: Valve announced SteamOS.", (2013, 9, 0)),
        ("On 4 Sept. 2012 it charged $100, and in May 2017 it closed.", (2012, 9, 4)),
        ("March 3rd, 1999", (1999, 3, 3)),
        ("2017-06-13", (2017, 6, 13)),
        ("02/13/2017", (2017, 2, 13)),
        ("13.02.2017", (2017, 2, 13)),
        ("2014: 12 games were sold.", (2014, 0, 0)),
        ("2014: In May the court had not ruled.", (2014, 5, 0)),
        ("2017年8月3日", (2017, 8, 3)),
        ("Le 14 juillet 1789, la foule a pris la prison.", (1789, 7, 14)),
        ("25 września 2013: Valve ogłosiło nowy system.", (2013, 9, 25)),
        ("It has 4,500 workers.", None),
    ],
)
def test_the_first_date_is_read_in_any_usual_form(text, date):
    assert date_in(text) == date


def test_a_heading_may_have_only_figures_that_the_passages_or_the_question_have():
    checker = Checker([Passage(1, 1, "The fine was $3 million.")], SmallModels(False), "What happened in 2016?")
    assert checker.knows("The $3 Million Fine Of 2016") and checker.knows("Three Open Questions")
    assert not checker.knows("The 2019 Appeal")


@pytest.mark.parametrize(
    ("line", "kind"),
    [
        ("© 2026 Harbour News", "refused"),
        ("Copyright 2004-2026 Harbour News. All rights reserved.", "refused"),
        ("© Harbour News 2026", "refused"),
        ("2026 © Harbour News", "refused"),
        ("(c) 2004, 2026 News24", "refused"),
        ("Photo © Harbour News, published May 2026", "finding"),
        ("By Ann Berg, 3 May 2026", "finding"),
        ("3 May 2026 | Photo © Harbour News", "finding"),
    ],
)
def test_a_byline_dates_an_event_and_a_copyright_notice_does_not(line, kind):
    page = Passage(1, 1, f"The harbour council closed the northern ferry terminal.\n{line}")
    claim = Claim("The harbour council closed the northern ferry terminal in 2026.")
    assert Checker([page], SmallModels(False)).check(claim).kind == kind
