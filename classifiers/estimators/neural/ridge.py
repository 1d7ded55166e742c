"""Ridge regression on rows that have a dense part, n-grams and a target.

Two rows are alike by `dense · dense × (1 + same) + NGRAMS × ngrams · ngrams × (1 if same else NGRAMS_SHARED)`,
where `same` says whether they have one target. Few rows are solved exactly, from that kernel. Many are solved by
conjugate gradients, which never compare two rows, so that time and memory grow with the rows alone.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.linalg import cholesky, eigh, get_lapack_funcs, qr
from sklearn.utils import gen_batches

from classifiers.estimators.estimator import Stored
from classifiers.estimators.folds import deal
from classifiers.estimators.recipe import Progress, between

# Chosen by leaving out one row of SemEval's training file at a time.
NGRAMS = 0.5
NGRAMS_SHARED = 0.2
PENALTIES = (0.5, 1.5, 5.0)
FOLDS = 5
TOLERANCE = 3e-3
"""Of the residual, against the goals. The fitted values are no further than that from the exact ones."""
MOST_STEPS = 500
SKETCH, AT_ONCE = 256, 32

Case = tuple[np.ndarray, np.ndarray]
"""Each row's penalty, and whether it is learned from."""


class Fit(NamedTuple):
    duals: np.ndarray
    errors: np.ndarray
    """Each row's, by a model that has not seen it."""


def exact_fit(kernel: np.ndarray, goals: np.ndarray, penalty: float | np.ndarray) -> Fit:
    """Each row is left out in turn (Rifkin, Lippert 2007)."""
    system = kernel.astype(float, order="F")
    system[np.diag_indices_from(system)] += penalty
    factor = cholesky(system, lower=True, overwrite_a=True)
    inverse, _ = get_lapack_funcs("trtri", (factor,))(factor, lower=True, overwrite_c=True)
    duals = inverse.T @ (inverse @ goals)
    return Fit(duals, duals / np.einsum("ij,ij->j", inverse, inverse)[:, None])


def best_exact_fit(kernel: np.ndarray, goals: np.ndarray, weights: np.ndarray, progress: Progress) -> Fit:
    fits = []
    for number, penalty in enumerate(PENALTIES):
        progress(number / len(PENALTIES), "Choosing the penalty")
        fits.append(exact_fit(kernel, goals, penalty / weights))
    return min(fits, key=lambda fit: (weights @ fit.errors**2).sum())


def _pairs(ngrams: sparse.csr_matrix, places: np.ndarray) -> np.ndarray:
    """For each entry, one number for its target and its term."""
    return np.repeat(places.astype(np.int64), np.diff(ngrams.indptr)) * ngrams.shape[1] + ngrams.indices


class Design:
    """Rows in the order of their targets' `places`, which count up from 0."""

    def __init__(self, dense: np.ndarray, ngrams: sparse.csr_matrix, places: np.ndarray) -> None:
        self.dense, self.ngrams = dense, ngrams.astype(np.float32)
        ends = np.cumsum(np.bincount(places)).tolist()
        self.targets = [slice(start, end) for start, end in zip([0, *ends], ends, strict=False)]
        self.pairs, columns = np.unique(_pairs(self.ngrams, places), return_inverse=True)
        self.own_ngrams = sparse.csr_matrix(
            (self.ngrams.data, columns, self.ngrams.indptr), (len(places), len(self.pairs))
        )

    def dense_slopes(self, duals: np.ndarray) -> np.ndarray:
        """Targets × dense columns × goals: each target's own share. All have the sum besides."""
        return np.stack([self.dense[part].T @ duals[part] for part in self.targets])

    def kernel_times(self, duals: np.ndarray) -> np.ndarray:
        own = self.own_ngrams @ (self.own_ngrams.T @ duals)
        if len(self.targets) == 1:
            return NGRAMS * own + 2 * (self.dense @ (duals.T @ self.dense).T)
        shared = NGRAMS_SHARED * (self.ngrams @ (self.ngrams.T @ duals))
        product = NGRAMS * (shared + (1 - NGRAMS_SHARED) * own) + self.dense @ (duals.T @ self.dense).T
        for part in self.targets:
            product[part] += self.dense[part] @ (duals[part].T @ self.dense[part]).T
        return product

    def sketch(self, seed: int) -> np.ndarray:
        """Columns whose products are nearly the kernel's largest part (Frangella, Tropp, Udell 2023).

        That part grows with the rows. Dividing it out keeps the number of steps from growing with it.
        """

        def image_of(columns: np.ndarray) -> np.ndarray:
            parts = gen_batches(columns.shape[1], AT_ONCE)
            return np.hstack([self.kernel_times(np.ascontiguousarray(columns[:, part])) for part in parts])

        random = np.random.default_rng(seed).standard_normal((len(self.dense), SKETCH), np.float32)
        basis = qr(image_of(random), mode="economic")[0]
        image = image_of(basis)
        sizes, vectors = eigh(basis.T.astype(float) @ image)
        clear = sizes > 1e-5 * sizes[-1]
        return image @ (vectors[:, clear] / np.sqrt(sizes[clear])).astype(np.float32)

    def best_fit(
        self, goals: np.ndarray, weights: np.ndarray, noise: np.ndarray, seed: int, progress: Progress
    ) -> Fit:
        """One fold chooses the penalty. `noise` is each row's likeness to itself that the design lacks."""
        folds, sketch = deal(np.zeros(len(goals)), FOLDS, seed), self.sketch(seed)
        penalties, held = [penalty / weights + noise for penalty in PENALTIES], folds == 0
        _, errors = self._solve(goals, [(one, ~held) for one in penalties], sketch, between(progress, 0, 0.4))
        best = penalties[np.einsum("i,ijk->j", weights[held], errors[held] ** 2).argmin()]
        cases = [(best, folds != fold) for fold in range(FOLDS + 1)]
        duals, errors = self._solve(goals, cases, sketch, between(progress, 0.4, 1))
        return Fit(duals[:, FOLDS], errors[np.arange(len(goals)), folds])

    def _solve(
        self, goals: np.ndarray, cases: list[Case], sketch: np.ndarray, progress: Progress
    ) -> tuple[np.ndarray, np.ndarray]:
        """Duals and errors as rows × cases × goals.

        All cases take their steps together, since reading the design costs more than computing with it.
        """
        penalties, kept = (
            np.repeat(np.column_stack(part), goals.shape[1], axis=1).astype(np.float32)
            for part in zip(*cases, strict=True)
        )
        wanted = np.tile(goals, len(cases)).astype(np.float32)
        residual = wanted * kept
        duals, direction, before = np.zeros_like(residual), np.zeros_like(residual), np.ones(wanted.shape[1])
        enough, done, divided = TOLERANCE**2 * _products(residual, residual), 0.0, _dividing(sketch, cases)
        for _ in range(MOST_STEPS):
            size = _products(residual, residual)
            if not (going := size > enough).any():
                break
            done = max(done, 1 - np.log((size[going] / enough[going]).max()) / np.log(TOLERANCE**-2))
            progress(float(done), "Learning")
            steepest = divided(residual)
            descent = _products(residual, steepest)
            direction, before = steepest + _ratio(descent, before, going) * direction, descent
            image = kept * self.kernel_times(direction) + penalties * direction
            step = _ratio(descent, _products(direction, image), going)
            duals += step * direction
            residual -= step * image
        shape = (len(goals), len(cases), -1)
        return duals.reshape(shape), (wanted - self.kernel_times(duals)).reshape(shape)


def _dividing(sketch: np.ndarray, cases: list[Case]) -> Callable[[np.ndarray], np.ndarray]:
    """Solves each case's columns as if the sketch were all of the kernel, by Woodbury's identity."""
    wide = sketch.astype(float)
    scales = [(kept / (penalty + NGRAMS))[:, None] for penalty, kept in cases]
    cores = [np.linalg.inv(np.eye(wide.shape[1]) + wide.T @ (scale * wide)) for scale in scales]

    def divided(residual: np.ndarray) -> np.ndarray:
        scale = np.repeat(np.hstack(scales), residual.shape[1] // len(cases), axis=1)
        parts = np.hsplit(wide.T @ (scale * residual), len(cases))
        sketched = wide @ np.hstack([core @ part for core, part in zip(cores, parts, strict=True)])
        return (scale * (residual - sketched)).astype(np.float32)

    return divided


def _products(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return np.einsum("ij,ij->j", first, second, dtype=float)


def _ratio(above: np.ndarray, below: np.ndarray, where: np.ndarray) -> np.ndarray:
    return np.divide(above, below, out=np.zeros(len(above)), where=where).astype(np.float32)


class Slopes(Stored, stored_as="Slopes", keeps="dense own_dense own_terms pairs terms"):
    """What a design's duals come to for each column, so that an answer needs none of its rows."""

    def __init__(self, design: Design, duals: np.ndarray, mixing: np.ndarray) -> None:
        """The design's dense part is that of the rows to be answered, times `mixing`."""
        self.own_dense = mixing.astype(np.float32) @ design.dense_slopes(duals)
        self.dense = self.own_dense.sum(axis=0, dtype=float)
        self.terms = NGRAMS * NGRAMS_SHARED * (design.ngrams.T @ duals)
        self.pairs = design.pairs
        self.own_terms = NGRAMS * (1 - NGRAMS_SHARED) * (design.own_ngrams.T @ duals)

    def outputs(self, dense: np.ndarray, ngrams: sparse.csr_matrix, places: np.ndarray) -> np.ndarray:
        """A row whose place is negative has an unknown target."""
        outputs = dense @ self.dense + ngrams @ self.terms
        for place in np.unique(places[places >= 0]):
            outputs[places == place] += dense[places == place] @ self.own_dense[place]
        if not len(self.pairs):
            return outputs
        pairs = _pairs(ngrams, places)
        columns = np.searchsorted(self.pairs, pairs).clip(max=len(self.pairs) - 1)
        entries = (ngrams.data * (self.pairs[columns] == pairs), columns, ngrams.indptr)
        return outputs + sparse.csr_matrix(entries, (len(places), len(self.pairs))) @ self.own_terms

    def of_target(self, place: int) -> np.ndarray:
        """Terms × goals, from the target's own rows."""
        slopes = np.zeros_like(self.terms)
        own = slice(*np.searchsorted(self.pairs, [place * len(slopes), (place + 1) * len(slopes)]))
        slopes[self.pairs[own] % len(slopes)] = self.own_terms[own] / (1 - NGRAMS_SHARED)
        return slopes
