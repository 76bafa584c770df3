import json
from pathlib import Path

import numpy as np
import pytest
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

from researcher.models.small import EMBEDDER, ENTAILMENT, MULTILINGUAL_ENTAILMENT, SmallModels
from researcher.models.small.unigram import Unigram
from researcher.models.small.weights import Weights
from tests.support.small_models import real_small_models

REFERENCE = json.loads(Path(__file__).with_name("reference_outputs.json").read_bytes())
TEXTS = [
    "Norvik's 4,500 workers didn't strike in 2019 (up 6.5%).",
    "  Außergewöhnlich   früh,\nl'été à Orléans ",
    "Озеро глубиной 412 метров. 湖水深412米。",
]


@pytest.mark.real_model
@pytest.mark.parametrize(
    "listing", [ENTAILMENT, MULTILINGUAL_ENTAILMENT, EMBEDDER], ids=lambda listing: listing.purpose
)
def test_text_is_split_as_the_models_own_tokenizer_splits_it_and_a_marker_stays_text(listing):
    path = hf_hub_download(listing.repository, "tokenizer.json", revision=listing.revision, token=False)
    ours, theirs = Unigram(Path(path)), Tokenizer.from_file(path)
    for text in TEXTS:
        assert ours.encode(text) == theirs.encode(text, add_special_tokens=False).ids
    assert not set(ours.encode("one [SEP] two </s>")) & set(ours.special.values())


@pytest.mark.real_model
@pytest.mark.parametrize("language", ["en", "fr"])
def test_a_judge_agrees_with_its_reference_implementation(language):
    cases = REFERENCE[language]
    judgements = real_small_models().judge(language).judgements([tuple(case["pair"]) for case in cases])
    for case, judgement in zip(cases, judgements, strict=True):
        yes, neutral, no = case["logits"]
        assert judgement == pytest.approx((yes - np.logaddexp(neutral, no), no - np.logaddexp(neutral, yes)), abs=0.05)


@pytest.mark.real_model
def test_the_reranker_and_the_embedder_agree_with_their_reference_implementations():
    models, cases = real_small_models(), REFERENCE["reranker"]
    relevances = models.reranker().relevances(cases[0]["pair"][0], [case["pair"][1] for case in cases])
    assert relevances == pytest.approx([case["logits"][0] for case in cases], abs=0.05)
    for case in REFERENCE["embedder"]:
        first, second = case["pair"]
        assert models.embedder().similarities(first, [second]) == pytest.approx([case["cosine"]], abs=0.005)


@pytest.mark.real_model
def test_the_retriever_agrees_with_its_reference_implementation():
    cases = REFERENCE["retriever"]
    nearness = real_small_models().retriever().nearness(cases[0]["pair"][0], [case["pair"][1] for case in cases])
    assert nearness == pytest.approx([case["cosine"] for case in cases], abs=0.002)


def test_every_finite_half_precision_weight_is_read_exactly(tmp_path):
    halves = np.arange(2**16, dtype=np.uint16).view(np.float16)
    halves = np.tile(halves[np.isfinite(halves)], 2)
    header = json.dumps({"w": {"dtype": "F16", "shape": [len(halves)], "data_offsets": [0, halves.nbytes]}}).encode()
    (tmp_path / "weights").write_bytes(len(header).to_bytes(8, "little") + header + halves.tobytes())
    assert np.array_equal(Weights(tmp_path / "weights", "")["w"], halves.astype(np.float32))


def test_a_model_is_fetched_at_its_pinned_revision(monkeypatch):
    asked = []

    def download(repository, name, *, revision, token):
        asked.append((repository, revision))
        raise OSError("no network")

    monkeypatch.setattr("huggingface_hub.try_to_load_from_cache", lambda *name: None)
    monkeypatch.setattr("huggingface_hub.hf_hub_download", download)
    assert SmallModels(True).judge("en") is None
    assert asked == [(ENTAILMENT.repository, ENTAILMENT.revision)]
