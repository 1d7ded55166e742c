"""What three simulated coders say of the template's posts, and the α that the krippendorff package finds in it."""

import krippendorff
import numpy as np
import pytest

ANNE, BILAL, CHLOE = NAMES = ("Anne Lefèvre", "Bilal Haddad", "Chloé Martin")
MERGED = {"air": "pollution", "noise": "pollution"}
GAINED = "cost"
OPTIONS = ("safety", "pollution", "shops", "access", "other", GAINED)
FIRST = {
    "m01": ("favor safety air", "favor safety", "favor safety air"),
    "m02": ("against shops access", "against shops", "against shops"),
    "m03": ("none", "none", "none"),
    "m04": ("favor air noise", "favor noise", "favor air"),
    "m05": ("against access", "against access", "favor access"),
    "m06": ("favor shops", "favor other", "favor other"),
    "m07": ("against air noise", "against noise", "against safety noise"),
    "m08": ("none", "none", "against access"),
    "m09": ("favor safety access", "favor safety", "favor safety access"),
    "m10": ("against other", "against other", "against access"),
    "m11": ("against shops access", "against access", "against shops access"),
    "m12": ("favor other", "favor air", "favor other"),
}
RECODED = {
    "m05": ("against access", "against access cost", "against access"),
    "m10": ("against cost", "against cost", "against access cost"),
    "m12": ("favor cost", "favor pollution", "favor cost"),
    "m11": ("against shops access", "against access", "against shops access"),
}


def said(script, name, item):
    stance, *ticks = script[item][NAMES.index(name)].split()
    return {"stance": stance} | ({"arguments": ticks} if ticks else {})


class Record:
    """Each coder's last answer to each item before it was discussed, and whether they were offered the new option."""

    def __init__(self):
        self.blind, self.discussed, self.gained = {}, set(), False

    def note(self, name, item, value):
        if item not in self.discussed:
            self.blind[name, item] = value, self.gained
        return value

    def alpha(self, option):
        def cell(name, item):
            value, gained = self.blind.get((name, item), ({}, False))
            if "arguments" not in value or (option == GAINED and not gained):
                return np.nan
            return float(option in [MERGED.get(one, one) for one in value["arguments"]])

        table = [[cell(name, item) for item in FIRST] for name in NAMES]
        return krippendorff.alpha(table, level_of_measurement="nominal")

    def alphas(self):
        return pytest.approx({option: self.alpha(option) for option in OPTIONS})


def alphas_in(report):
    labels = report["questions"]["arguments"]["labels"]
    return {option: one["measures"]["krippendorff_alpha"]["value"] for option, one in labels.items()}
