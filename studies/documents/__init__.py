"""Reading, validating and writing JSON and YAML documents. `studies.schema` has the keys of a study's."""
