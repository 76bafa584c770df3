from types import SimpleNamespace

from researcher.chat.conversation import transcript
from researcher.records import Section, Sentence


def remembered(*texts):
    section = Section(heading="Fines", kind="answer", sentences=tuple(Sentence(text=t, citations=()) for t in texts))
    model = SimpleNamespace(context=320, count_tokens=lambda text: len(text.split()))
    return transcript([SimpleNamespace(question="Who paid?", sections=[section])], model).partition("Assistant: ")[2]


def test_a_long_section_is_remembered_by_its_first_whole_sentences():
    texts = [f"The court fined firm number {n} in May." for n in range(6)]
    assert remembered(*texts) == f"Fines: {texts[0]} {texts[1]}"


def test_a_first_sentence_that_is_too_long_is_shortened():
    said = remembered("The court fined " + "yet another firm and " * 20 + "Norvik.")
    assert said.startswith("Fines: The court") and len(said.split()) <= 20
