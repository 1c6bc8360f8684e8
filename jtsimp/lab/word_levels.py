"""Simple PPDB's word-difficulty classifier: length, script, frequency and word vectors, in an RBF SVM."""

import lzma
import re
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from gensim.models import Word2Vec
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import GridSearchCV, StratifiedKFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from jtsimp.japanese.tokens import tokenize
from jtsimp.lab.corpora import read_tsv
from jtsimp.lexicon.difficulty import Rating

_JLPT_LEVELS = {"N5": 0, "N4": 0, "N3": 1, "N2": 1, "N1": 2}
_SCRIPTS = [re.compile(script) for script in ("[ぁ-ん]", "[ァ-ヶー]", "[一-龥々]")]
_DIMENSIONS = 100
# A hundred noisy dimensions would drown the seven basic features, so each counts for less.
_VECTOR_WEIGHT = 0.25
_BASIC = 7
# Learners know many loanwords from English, however rare these are in Japanese.
_LOANWORD, _LOANWORD_EASE = re.compile("[ァ-ヶー]{3,}"), 0.15


class Levels(NamedTuple):
    """A rating for every word of the frequency lists, and the 10-fold accuracy of each method."""

    ratings: dict[str, Rating]
    accuracy: dict[str, float]


def word_levels(data: Path, lemma_sentences: list[list[str]]) -> Levels:
    """Train on the JLPT lists, and rate every word. Words of those lists keep their listed level."""
    vectors = Word2Vec(lemma_sentences, vector_size=_DIMENSIONS, sg=1, min_count=3, epochs=3, workers=1, seed=0).wv
    # A loanword's lemma carries its origin (ロック-lock), on which dictionary versions differ, so it is left off.
    spoken: dict[str, tuple[int, int]] = {}
    for row in read_tsv(data / "lexical/freq_tubelex/freq.tsv"):
        word = row["word"].partition("-")[0]
        spoken[word] = max(spoken.get(word, (0, 0)), (int(row["count"]), int(row["documents"])))
    written = {row["word"]: int(row["count"]) for row in read_tsv(data / "lexical/freq_wikipedia/freq.tsv.xz")}
    listed: dict[str, int] = {}
    for row in read_tsv(data / "lexical/jlpt_vocab/jlpt_vocab.tsv"):
        listed[row["word"]] = min(listed.get(row["word"], 2), _JLPT_LEVELS[row["level"]])

    def features(word: str) -> Any:
        tokens = tokenize(word)
        # A word that the tagger cuts up (または) is as frequent as its rarest part.
        counts, lemma = min((spoken.get(token.lemma.partition("-")[0], (0, 0)), token.lemma) for token in tokens)
        counts = spoken[word] if word in spoken and (len(tokens) > 1 or spoken[word] > counts) else counts
        counts = counts if len(tokens) == 1 or word in spoken or word in listed else (0, 0)
        frequencies = np.log1p([*counts, written.get(word, 0)])
        vector = vectors[lemma] if lemma in vectors else np.zeros(_DIMENSIONS)
        return np.concatenate(
            [frequencies, [len(word)], [len(script.findall(word)) / len(word) for script in _SCRIPTS], vector]
        )

    known = np.array([features(word) for word in listed], dtype=np.float32)
    levels = np.array(list(listed.values()))
    scaler = StandardScaler().fit(known)
    weights = np.array([1.0] * _BASIC + [_VECTOR_WEIGHT] * _DIMENSIONS, dtype=np.float32)
    inputs = scaler.transform(known) * weights
    grid = {"C": [1, 4], "gamma": [0.02, 0.06]}
    svm = (
        GridSearchCV(SVC(cache_size=1000), grid, cv=StratifiedKFold(3, shuffle=True, random_state=1))
        .fit(inputs, levels)
        .best_estimator_
    )
    methods = {
        "frequency with two thresholds": (DecisionTreeClassifier(max_leaf_nodes=3), known[:, :1]),
        "length, script and frequency": (make_pipeline(StandardScaler(), SVC(cache_size=1000)), known[:, :_BASIC]),
        "with word vectors": (svm, inputs),
    }
    folds = StratifiedKFold(10, shuffle=True, random_state=0)
    accuracy = {name: float(cross_val_score(model, x, levels, cv=folds).mean()) for name, (model, x) in methods.items()}

    words = [word for word in dict.fromkeys([*listed, *spoken, *written]) if word.strip()]
    most = np.log1p(max(spoken.values())[0])
    ratings = {}
    for start in range(0, len(words), 5_000):
        chunk = words[start : start + 5_000]
        raw = np.array([features(word) for word in chunk], dtype=np.float32)
        for word, level, frequency in zip(
            chunk, _predict(svm, scaler.transform(raw) * weights), raw[:, 0], strict=True
        ):
            # No list holds a word that is this rare, so the classifier has never seen its like.
            level = listed.get(word, level if frequency > np.log(20) else 2)
            score = 0.9 * (1 - frequency / most) + 0.1 * level / 2 - _LOANWORD_EASE * bool(_LOANWORD.fullmatch(word))
            ratings[word] = Rating(int(level), round(max(0.0, float(score)), 2))
    return Levels(ratings, accuracy)


def write_levels(ratings: dict[str, Rating], output: Path) -> None:
    """One `word⇥level⇥score` line a word."""
    with lzma.open(output, "wt", encoding="utf-8") as file:
        file.writelines(f"{word}\t{level}\t{score}\n" for word, (level, score) in sorted(ratings.items()))


def _predict(svm: Any, inputs: Any) -> Any:
    """What `svm.predict` gives, by matrix products: libsvm's own loop takes minutes over 250,000 words."""
    kernel = rbf_kernel(inputs, svm.support_vectors_.astype(np.float32), gamma=svm.gamma)
    bounds = np.cumsum([0, *svm.n_support_])
    own = [slice(bounds[level], bounds[level + 1]) for level in range(3)]
    votes = np.zeros((len(inputs), 3))
    for index, (low, high) in enumerate(((0, 1), (0, 2), (1, 2))):
        decision = (
            kernel[:, own[low]] @ svm.dual_coef_[high - 1, own[low]]
            + kernel[:, own[high]] @ svm.dual_coef_[low, own[high]]
        )
        votes[np.arange(len(inputs)), np.where(decision + svm.intercept_[index] > 0, low, high)] += 1
    return votes.argmax(axis=1)
