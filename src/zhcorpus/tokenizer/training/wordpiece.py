"""A WordPiece tokenizer of BERT's kind, with the same vocabulary each time."""

import json
from collections import Counter

import numpy as np
from tokenizers import Regex, Tokenizer, decoders, models, normalizers, pre_tokenizers, processors, trainers

from zhcorpus.io.progress import Progress
from zhcorpus.settings import TrainSettings
from zhcorpus.tokenizer.training.alphabet import MOST_CHARACTERS
from zhcorpus.tokenizer.training.interruptible import train_interruptibly
from zhcorpus.tokenizer.training.text import TrainingText

_PREFIX = "##"


def train_wordpiece(
    training_text: TrainingText, share: float, settings: TrainSettings, progress: Progress
) -> Tokenizer:
    normalizer = normalizers.BertNormalizer(
        handle_chinese_chars=not settings.no_split_han,
        strip_accents=settings.strip_accents,
        lowercase=settings.lowercase,
    )
    specials = settings.markers
    alphabet = _alphabet(training_text, normalizer, settings)
    known = "".join(f"\\x{{{ord(token[-1]):x}}}" for token in [" ", *alphabet])
    learner = Tokenizer(models.WordPiece())
    learner.normalizer = normalizer
    rare = pre_tokenizers.Split(Regex(f"[^{known}]"), "removed")
    learner.pre_tokenizer = pre_tokenizers.Sequence([pre_tokenizers.BertPreTokenizer(), rare])
    # The trainer numbers `##c` tokens as it meets them, in a new order each run, and breaks ties by those numbers.
    # Given as special tokens, they are numbered beforehand.
    trainer = trainers.WordPieceTrainer(
        vocab_size=settings.vocab_size,
        min_frequency=settings.min_frequency,
        special_tokens=list(dict.fromkeys([*specials, *alphabet])),
        show_progress=False,
    )
    progress("learn pieces", 0, settings.vocab_size, "pieces")
    train_interruptibly(learner, training_text.pieces(share), trainer)
    vocabulary = json.loads(learner.to_str())["model"]["vocab"]
    progress("learn pieces", len(vocabulary), len(vocabulary), "pieces")

    unknown, first, last = (settings.roles[role] for role in ("unk", "cls", "sep"))
    tokenizer = Tokenizer(models.WordPiece(vocabulary, unk_token=unknown))
    tokenizer.normalizer, tokenizer.pre_tokenizer = normalizer, pre_tokenizers.BertPreTokenizer()
    tokenizer.post_processor = processors.BertProcessing((last, vocabulary[last]), (first, vocabulary[first]))
    tokenizer.decoder = decoders.WordPiece()
    return tokenizer


def _alphabet(training_text: TrainingText, normalizer: normalizers.Normalizer, settings: TrainSettings) -> list[str]:
    """The commonest characters after normalizing, and `##c` for each that can stand inside a word."""
    counts: Counter[str] = Counter()
    for code in np.flatnonzero(training_text.counts):
        for character in "".join(normalizer.normalize_str(chr(code)).split()):
            counts[character] += training_text.counts[code]
    room = max(MOST_CHARACTERS * (settings.vocab_size - len(settings.markers)), 2)
    tokens: list[str] = []
    for character in sorted(counts, key=lambda c: (-counts[c], c))[: settings.alphabet_size]:
        words = pre_tokenizers.BertPreTokenizer().pre_tokenize_str(normalizer.normalize_str(character * 2))
        forms = [character] if len(words) > 1 else [character, _PREFIX + character]
        if len(tokens) + len(forms) > room:
            break
        tokens += forms
    return sorted(tokens, key=lambda token: (len(token), token))
