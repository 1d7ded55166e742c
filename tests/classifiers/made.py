"""Small model-written data sets with a known signal."""

import csv
import json

import numpy as np

SIGNS = {
    "favor": ["splendid", "welcome", "overdue", "wonderful"],
    "against": ["dreadful", "wasteful", "harmful", "absurd"],
    "none": ["weather", "lunch", "football", "holiday"],
}
FILLER = ["the", "plan", "today", "really", "city", "people", "street", "council", "year", "money"]
FRAMES = {"cost": "expensive", "safety": "dangerous", "noise": "deafening"}
SWAPPED = {"favor": "against", "against": "favor", "none": "none"}


def filler(random):
    return " ".join(random.choice(FILLER, 5))


def stance_rows(count=60, targets=("Bike lanes",), seed=0):
    """The word that means favor for the first target means against for the second."""
    random, rows = np.random.default_rng(seed), []
    for number, target in enumerate(targets):
        for index in range(count):
            label = list(SIGNS)[index % 3]
            sign = random.choice(SIGNS[SWAPPED[label] if number == 1 else label])
            text = f"{filler(random)} {sign}"
            rows.append({"item": f"{seed}-{len(rows)}", "text": text, "target": target, "label": label})
    return rows


def specific_rows(count=60, seed=0):
    return [
        {**row, "safety": row["label"], "parking": "against" if "money" in row["text"] else ""}
        for row in stance_rows(count, seed=seed)
    ]


def set_rows(count=60, seed=0, signal=True):
    """Each label has its word. A text with neither has the label `none`."""
    random, rows = np.random.default_rng(seed), []
    for index in range(count):
        labels = [label for label in FRAMES if random.random() < 0.45]
        words = [FRAMES[label] for label in FRAMES if (label in labels if signal else random.random() < 0.45)]
        text = " ".join([filler(random), *words])
        rows.append({"item": f"{seed}-{index}", "text": text, "label": json.dumps(labels or ["none"])})
    return rows


def score_rows(count=60, seed=0):
    scores = {"favor": 0.8, "against": -0.8, "none": 0.0}
    noise = np.random.default_rng(seed).normal(0, 0.1, count)
    return [
        {"item": row["item"], "text": row["text"], "score": f"{scores[row['label']] + error:.2f}"}
        for row, error in zip(stance_rows(count, seed=seed), noise, strict=True)
    ]


def judgment_rows(people=24, items=30, share=1.0, seed=0):
    """Two simulated camps, of two thirds and one third, that differ on everything but the small talk."""
    random, rows = np.random.default_rng(seed), []
    for item in stance_rows(items, seed=seed):
        for person in range(people):
            agrees = item["label"] == "none" or (item["label"] == "favor") == (person % 3 > 0)
            label = "agree" if agrees != (random.random() < 0.05) else "disagree"
            if random.random() < share:
                rows.append(
                    {"item": item["item"], "annotator": f"p{person}", "label": label, "text": item["text"]}
                )
    return rows


def camp_rows(people=10, items=30, share=1.0):
    """Two simulated groups of one size, of which each agrees with the texts that the other does not."""
    random, rows = np.random.default_rng(0), []
    for item in stance_rows(items * 3 // 2):
        for person in range(people * (item["label"] != "none")):
            agrees = ((item["label"] == "favor") != person % 2) != (random.random() < 0.03)
            row = {"item": item["item"], "annotator": f"Person {person}", "text": item["text"]}
            row |= {"label": "agree" if agrees else "disagree", "group": ("cyclists", "drivers")[person % 2]}
            rows += [row] * (random.random() < share)
    return rows


def write(path, rows, **dialect):
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(rows[0]), **dialect)
        writer.writeheader()
        writer.writerows(rows)
    return path
