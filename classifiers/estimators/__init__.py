"""The bundled models, their training, storage and evaluation, on rows of named strings.

`errors`, `recipe` and `registry` import no numeric library, so web processes may use them.
"""
