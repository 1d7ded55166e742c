"""The bundled models, their training, storage and evaluation, on rows of named strings.

`errors`, `lexicons`, `numerals`, `recipe`, `registry` and `verdict` import no numeric library, so web processes may
use them.
"""
