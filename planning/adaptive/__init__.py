"""Adaptive rounds: the jobs that plan their waves, their reports, and what researchers see of them.

Three parts lie in lower layers: the keys in `studies.schema.adaptive`, the places in `studies.assignment.budgets`,
and the arithmetic in `agreement.stats.adaptive`.
"""
