"""The bundled models, their training, storage and evaluation, on rows of named strings and without Django.

Start at `registry`, which lists the models, and `estimator`, which says what each provides.
Web processes import `registry`, `recipe`, `results`, `errors`, `rows`, `features.cues` and
`evaluation.verdict`, so those load no numeric library.
"""
