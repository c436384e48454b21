from importlib.util import find_spec
from string import ascii_letters

import pytest

from tests.needs import lacking


@pytest.fixture(scope="session", autouse=True)
def _torch():
    if not find_spec("torch"):
        lacking("torch is not installed; install the encoder extra")


@pytest.fixture(scope="session")
def save_encoder():
    """Writes a real but tiny and untrained BERT to a folder."""
    import torch
    import transformers

    def save(folder, seed=0):
        pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "."]
        pieces += [prefix + letter for prefix in ("", "##") for letter in ascii_letters]
        vocabulary = {piece: number for number, piece in enumerate(pieces)}
        transformers.BertTokenizer(vocab=vocabulary, do_lower_case=False).save_pretrained(folder)
        config = transformers.BertConfig(
            vocab_size=len(pieces),
            hidden_size=32,
            intermediate_size=32,
            num_hidden_layers=3,
            num_attention_heads=2,
            max_position_embeddings=64,
        )
        torch.manual_seed(seed)
        transformers.BertModel(config).save_pretrained(folder)
        return str(folder)

    return save


@pytest.fixture(scope="session")
def tiny_encoder(save_encoder, tmp_path_factory):
    return save_encoder(tmp_path_factory.mktemp("encoder"))
