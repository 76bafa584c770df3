from contextlib import closing

import pytest

from researcher.evidence.mentions import unmentioned
from researcher.store.folder import RunFolder
from scraper.records import Page


@pytest.mark.parametrize(("name", "missing"), [("Constantia", []), ("Constancia", []), ("Constellar", ["Constellar"])])
def test_a_name_is_found_among_many_words_that_begin_like_it(tmp_path, name, missing):
    with closing(RunFolder.create(tmp_path, "mentions")) as folder:
        for n in range(30):
            folder.store.add(Page(f"http://town/{n}", "", f"Constable{n} met constable after constable.", None), [])
        ferry = "After many years of repairs in the yard, the old ferry Constantia sails again on Mondays."
        folder.store.add(Page("http://town/ferry", "", ferry, None), [])
        assert unmentioned(f"When does the ferry {name} sail?", folder.store) == missing
