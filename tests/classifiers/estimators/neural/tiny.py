"""Encoders that are small enough to make on the spot, with random weights."""

import torch
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors
from transformers import BertConfig, BertForSequenceClassification, BertModel, PreTrainedTokenizerFast

from classifiers.estimators.neural.embeddings import AGAINST, IN_FAVOR
from tests.classifiers.estimators.neural.made import TOPICS
from tests.classifiers.made import FILLER, SIGNS

WORDS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", *FILLER, *TOPICS, "bike", "favor", "against"]
WORDS += [word for words in SIGNS.values() for word in words]


def tokenizer():
    made = Tokenizer(models.WordLevel({word: place for place, word in enumerate(WORDS)}, "[UNK]"))
    made.normalizer, made.pre_tokenizer = normalizers.Lowercase(), pre_tokenizers.Whitespace()
    made.post_processor = processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
    return PreTrainedTokenizerFast(tokenizer_object=made, pad_token="[PAD]", unk_token="[UNK]")


def build(kind, seed, **options):
    torch.manual_seed(seed)
    sizes = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 4, "intermediate_size": 64}
    steady = {"hidden_dropout_prob": 0.0, "attention_probs_dropout_prob": 0.0, "initializer_range": 0.1}
    return kind(BertConfig(vocab_size=len(WORDS), max_position_embeddings=64, **sizes, **steady, **options))


def save_encoder(folder, seed=0):
    build(BertModel, seed).save_pretrained(folder)
    tokenizer().save_pretrained(folder)


def save_entailment_model(folder):
    """Taught for a moment that a text entails the stance which its sign word stands for."""
    network = build(BertForSequenceClassification, 0, id2label={0: "not_entailment", 1: "entailment"})
    pairs = [
        (word, hypothesis.format(target="trams"), int(asked == label))
        for label, words in SIGNS.items()
        for word in words
        for asked, hypothesis in (("favor", IN_FAVOR), ("against", AGAINST))
    ]
    texts, hypotheses, labels = map(list, zip(*pairs, strict=True))
    inputs = tokenizer()(texts, hypotheses, padding=True, return_tensors="pt")
    optimiser = torch.optim.Adam(network.parameters(), 3e-3)
    for _ in range(80):
        network(**inputs, labels=torch.tensor(labels)).loss.backward()
        optimiser.step()
        optimiser.zero_grad()
    network.save_pretrained(folder)
    tokenizer().save_pretrained(folder)
