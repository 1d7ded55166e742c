"""The bundled models, their training, storage and evaluation, on rows of named strings.

`errors`, `lexicons`, `numerals`, `recipe` and `registry` import no numeric library, so web processes may use them.
"""
