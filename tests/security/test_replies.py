"""The API's replies are what its schema says."""

import re

from django.urls import resolve
from drf_spectacular.generators import SchemaGenerator
from jsonschema import Draft202012Validator

from tests.security.routes import CALLS

READ = {call.name: call for call in CALLS if call.method == "GET" and call.least != "participant"}


def test_what_researchers_read_fits_the_schema(scene, undone):
    whole, checked, faults = SchemaGenerator().get_schema(public=True), 0, []
    for path, operations in whole["paths"].items():
        call = READ.get(resolve(re.sub(r"\{\w+\}", "1", path)).view_name)
        reply = call and operations["get"]["responses"]["200"]["content"].get("application/json")
        if reply:
            validator = Draft202012Validator({**reply["schema"], "components": whole["components"]})
            with undone():
                found = scene.api.get(scene.address(call).removeprefix("/api/v1/")).json()
            faults += [f"{call} {one.json_path}: {one.message[:200]}" for one in validator.iter_errors(found)]
            checked += 1
    assert checked > 50
    assert not faults, "\n".join(faults)
