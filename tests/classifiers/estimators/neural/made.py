"""Model-written data in which the target, or the thread, decides the label."""

import numpy as np

from tests.classifiers.made import SIGNS

TOPICS = ("trams", "tolls")
POLAR = ("favor", "against")


def two_sided_rows(count, seed=0):
    """Each text praises one topic and condemns the other, so its label depends wholly on the target.

    Every target is spelt differently, so no model can keep a part of itself for one.
    """
    random, rows = np.random.default_rng(seed), []
    for index in range(count // 2):
        stances = dict(zip(random.permutation(TOPICS), random.permutation(POLAR), strict=True))
        text = " the plan today ".join(
            f"{topic} {random.choice(SIGNS[label])}" for topic, label in stances.items()
        )
        rows += [
            {"text": text, "target": f"{topic} x{seed}x{index}", "label": str(label)}
            for topic, label in stances.items()
        ]
    return rows


def swapped_rows(count, seed=0):
    """What speaks for one topic speaks against the other. Again every target is spelt differently."""
    random, rows = np.random.default_rng(seed), []
    for index in range(count):
        side, topic = random.integers(2, size=2)
        text, target = f"the plan {random.choice(SIGNS[POLAR[side]])}", f"{TOPICS[topic]} x{seed}x{index}"
        rows.append({"text": text, "target": target, "label": POLAR[side ^ topic]})
    return rows


def reply_rows(count, seed=0):
    """Replies that only agree with their parent."""
    random = np.random.default_rng(seed)
    return [
        {"text": "really", "thread": f"the plan {random.choice(SIGNS[label])}", "label": label}
        for label in POLAR * (count // 2)
    ]
