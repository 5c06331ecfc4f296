"""Pairs as numbers, and how alike two pairs are."""

from collections.abc import Sequence
from dataclasses import dataclass

import msgspec
import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import safe_sparse_dot

from streamnem.text.bert import Floats
from streamnem.text.relations import encoder
from streamnem.text.relations.features import construction, link_features, meaning_features
from streamnem.text.relations.pairs import Pair

Rows = NDArray[np.intp]

# What each source of evidence adds to the likeness of two pairs. Chosen by cross-validation.
LINK_SHARE, MEANING_SHARE = 0.6, 1.0
ENCODER_SHARES = (0.75, 0.75, 0.5)  # The first nominal, the second, and the words between.


@dataclass(frozen=True, slots=True)
class Description:
    """All that the classifiers know of a pair. It does not depend on the training set."""

    features: dict[str, float]
    construction: str
    classes: tuple[list[str], list[str]]
    encoding: Floats


def describe(pairs: Sequence[Pair], use_encoder: bool) -> list[Description]:
    encodings = encoder.encode(pairs) if use_encoder else np.zeros((len(pairs), 3, 0), np.float32)
    return [
        Description(
            _weighted(pair), construction(pair), (pair.first.classes(), pair.second.classes()), encoding
        )
        for pair, encoding in zip(pairs, encodings, strict=True)
    ]


def _weighted(pair: Pair) -> dict[str, float]:
    weights: dict[str, float] = {}
    for source, share in ((link_features, LINK_SHARE), (meaning_features, MEANING_SHARE)):
        names = list(dict.fromkeys(source(pair)))
        weights |= dict.fromkeys(names, (share / len(names)) ** 0.5)
    return weights


@dataclass(frozen=True)
class Vectors:
    """Described pairs in one model's space, a row each."""

    sparse: csr_array
    dense: Floats

    def __getitem__(self, rows: Rows) -> "Vectors":
        return Vectors(self.sparse[rows], self.dense[rows])

    def likeness(self, other: "Vectors") -> Floats:
        """A kernel of degree two, which lets a class of one nominal count together with one of the other."""
        kernel: Floats = safe_sparse_dot(self.sparse, other.sparse.T, dense_output=True)
        kernel += self.dense @ other.dense.T
        kernel /= LINK_SHARE + MEANING_SHARE + (sum(ENCODER_SHARES) if self.dense.size else 0)
        kernel *= (kernel + 1) / 2
        return kernel


class Space(msgspec.Struct, frozen=True):
    """The features that training saw, and the centre and spread of its encodings."""

    columns: dict[str, int]
    centre: np.ndarray
    spread: np.ndarray

    @classmethod
    def of(cls, descriptions: Sequence[Description]) -> "Space":
        names = sorted({name for description in descriptions for name in description.features})
        encodings = np.stack([description.encoding for description in descriptions])
        columns = {name: column for column, name in enumerate(names)}
        return cls(columns, encodings.mean(axis=0), encodings.std(axis=0) + np.float32(1e-3))

    @property
    def uses_encoder(self) -> bool:
        return self.centre.size > 0

    def vectors(self, descriptions: Sequence[Description]) -> Vectors:
        values, columns, starts = [], [], [0]
        for description in descriptions:
            known = [name for name in description.features if name in self.columns]
            values += [description.features[name] for name in known]
            columns += [self.columns[name] for name in known]
            starts.append(len(columns))
        arrays = (np.array(values, np.float32), np.array(columns, np.int32), np.array(starts, np.int32))
        dense = (np.stack([description.encoding for description in descriptions]) - self.centre) / self.spread
        for slot, share in enumerate(ENCODER_SHARES if self.uses_encoder else ()):
            dense[:, slot] = normalize(dense[:, slot]) * share**0.5
        shape = (len(descriptions), len(self.columns))
        return Vectors(_checked(arrays, shape), dense.reshape(len(descriptions), -1))


class StoredVectors(msgspec.Struct, frozen=True):
    """`Vectors` as a model file holds them, at half precision."""

    values: np.ndarray
    columns: np.ndarray
    starts: np.ndarray
    dense: np.ndarray

    @classmethod
    def of(cls, vectors: Vectors) -> "StoredVectors":
        sparse = vectors.sparse
        return cls(sparse.data.astype("<f2"), sparse.indices, sparse.indptr, vectors.dense.astype("<f2"))

    def restore(self, space: Space) -> Vectors:
        arrays = (self.values.astype(np.float32), self.columns.copy(), self.starts.copy())
        return Vectors(_checked(arrays, (len(self.dense), len(space.columns))), self.dense.astype(np.float32))


def _checked(arrays: tuple[np.ndarray, ...], shape: tuple[int, int]) -> csr_array:
    sparse = csr_array(arrays, shape=shape)
    sparse.check_format()  # scipy would follow a damaged model's index out of its arrays.
    return sparse
