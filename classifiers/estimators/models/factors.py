"""A Bayesian probit factor model of judgments.

    P(person p agrees with item i) = Φ(bias_p + bias_i + u_p · v_i)

Fitted by Gibbs sampling (Salakhutdinov, Mnih 2008, with the latent normals of Albert, Chib 1993). The priors
of both sides are sampled along with the factors, so the strength of regularisation comes from the data.
"""

from typing import Annotated

import numpy as np
from pydantic import Field
from scipy import sparse
from scipy.special import ndtr, ndtri
from scipy.stats import wishart
from sklearn.preprocessing import normalize

from classifiers.estimators.models.judgments import JudgmentModel
from classifiers.estimators.recipe import Progress, share_of

KEPT_DRAWS = 80


def _latent_means(of_people: np.ndarray, of_items: np.ndarray) -> np.ndarray:
    """Column 0 holds the biases."""
    return of_people[:, 0] + of_items[:, 0] + np.einsum("ij,ij->i", of_people[:, 1:], of_items[:, 1:])


def _draw_side(
    own: np.ndarray,
    other: np.ndarray,
    cells: tuple[np.ndarray, np.ndarray],
    judged: sparse.csr_matrix,
    latent: np.ndarray,
    random: np.random.Generator,
) -> np.ndarray:
    """New rows for one side, given the other. The last row has no judgments and is the prior's mean."""
    count, size = own[:-1].shape
    mean = own[:-1].mean(axis=0)
    centred = own[:-1] - mean
    scatter = np.eye(size) + centred.T @ centred + np.outer(mean, mean) * count / (count + 1)
    prior = wishart.rvs(size + 1 + count, np.linalg.inv(scatter), random_state=random)
    noise = np.linalg.solve(np.linalg.cholesky(prior * (count + 1)).T, random.normal(size=size))
    centre = mean * count / (count + 1) + noise

    inputs = np.column_stack([np.ones(len(other)), other[:, 1:]])
    products = (inputs[:, :, None] * inputs[:, None, :]).reshape(len(inputs), -1)
    precision = (judged @ products).reshape(-1, size, size) + prior
    pull = sparse.coo_matrix((latent - other[cells[1], 0], cells), judged.shape) @ inputs + prior @ centre
    shaken = pull[:, :, None] + np.linalg.cholesky(precision) @ random.normal(size=(count + 1, size, 1))
    drawn = np.linalg.solve(precision, shaken)[:, :, 0]
    drawn[-1] = centre
    return drawn


class Factors(JudgmentModel, stored_as="Factors", keeps="draws_"):
    """With more than two labels, each is modelled against the rest."""

    factors: Annotated[int, Field(ge=1, le=64)] = 12
    sweeps: Annotated[int, Field(ge=10, le=10_000)] = 400

    def learn(self, people: np.ndarray, items: np.ndarray, codes: np.ndarray, progress: Progress) -> None:
        modelled = [1] if len(self.classes_) == 2 else range(len(self.classes_))
        self.draws_ = [
            self._sample(people, items, np.where(codes == code, 1, -1), share_of(progress, n, len(modelled)))
            for n, code in enumerate(modelled)
        ]

    def probabilities(self, people: np.ndarray, items: np.ndarray) -> np.ndarray:
        chances = np.zeros((len(people), len(self.draws_)))
        for column, draws in enumerate(self.draws_):
            for of_people, of_items in zip(*draws, strict=True):
                chances[:, column] += ndtr(_latent_means(of_people[people], of_items[items])) / len(draws[0])
        if len(self.classes_) == 2:
            chances = np.hstack([1 - chances, chances])
        return normalize(chances.clip(1e-9), "l1")

    def _sample(
        self, people: np.ndarray, items: np.ndarray, signs: np.ndarray, progress: Progress
    ) -> list[np.ndarray]:
        random = np.random.default_rng(self.seed)
        shape = (len(self.people_) + 1, len(self.items_) + 1)
        of_people, of_items = (random.normal(0, 0.1, (count, self.factors + 1)) for count in shape)
        judged = sparse.csr_matrix((np.ones(len(signs)), (people, items)), shape)
        judged_by = judged.T.tocsr()
        keep = set(np.linspace(self.sweeps // 5, self.sweeps - 1, KEPT_DRAWS).astype(int))
        kept = []
        for sweep in range(self.sweeps):
            if sweep % 10 == 0:
                progress(sweep / self.sweeps, "Sampling")
            means = _latent_means(of_people.take(people, axis=0), of_items.take(items, axis=0))
            latent = means - signs * ndtri((random.random(len(signs)) * ndtr(signs * means)).clip(1e-300))
            of_people = _draw_side(of_people, of_items, (people, items), judged, latent, random)
            of_items = _draw_side(of_items, of_people, (items, people), judged_by, latent, random)
            if sweep in keep:
                kept.append((of_people.astype(np.float32), of_items.astype(np.float32)))
        return [np.array(side) for side in zip(*kept, strict=True)]
