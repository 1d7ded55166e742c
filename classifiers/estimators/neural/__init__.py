"""The models of the `neural` extra.

Only `backend` imports PyTorch. The modules beside it hold settings and NumPy, and import `backend` when they
compute, so that web processes can list, check and load these models without it.
"""
