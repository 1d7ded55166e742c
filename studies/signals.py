"""What `studies` tells the apps above it. `standpoint.receivers` lists who listens."""

from django.dispatch import Signal

job_started = Signal()
"""Sent with the `job` whose row has just been written."""
job_stopped = Signal()
"""Sent with the `job` that was running, inside the transaction that records its end or queues it again."""
collecting_notices = Signal()
"""Sent with the `study`. Each receiver returns the notices that its app knows of."""
finding_predictions = Signal()
"""Sent with the `round` and a model's `name`, which may be empty. A receiver returns what that model says."""

places_added = Signal()
"""Sent with the `round`, once its units are built or have been given further places."""
judgments_changed = Signal()
"""Sent with the `round`, inside the transaction that adds a file's judgments to it or takes them out."""
importing_models = Signal()
"""Sent with the `round`, the `upload` and what its models `said`, inside the transaction that imports its judgments.

A receiver returns warnings.
"""
upload_undone = Signal()
"""Sent with the `upload`, inside the transaction that takes back the last of it."""
dropping_round = Signal()
"""Sent with an imported `round` before its upload is undone. A receiver may raise a refusal."""
foreseeing_change = Signal()
"""Sent with a `round` and the `plan` of a change to its codebook. A receiver returns fields of `ChangeEffects`."""
merging_labels = Signal()
"""Sent with the `round` and the `merge` inside its transaction, while answers and document have the old labels."""
labels_merged = Signal()
"""Sent with the same once they have the new ones."""
items_removed = Signal()
"""Sent with the `study` and the `removal`, inside the transaction that erases the items."""

before_withdrawal = Signal()
"""Sent with the `participant` before any of their rows is locked: the time to remove items that were theirs."""
withdrawn = Signal()
"""Sent with the `withdrawal` and the `participant` before the erasure, for apps that hold more of them."""
tracing_withdrawals = Signal()
"""Sent with the `study`. A receiver returns, by release number, the withdrawn pseudonyms that it holds."""
erasing_copies = Signal()
"""Sent by a worker with the `study`, for apps that keep copies of its answers or texts.

A receiver compares what it holds with `study.withdrawals` and the removed items, so it may be called any number
of times, and after a restore.
"""

before_archiving = Signal()
"""Sent with the `study` before `archiving`, outside its transaction: the time to ask another service."""
archiving = Signal()
"""Sent with the `study` before it is archived or deleted. A receiver may raise a refusal."""
deleting = Signal()
"""Sent with the `study`, inside the transaction that puts it out of everyone's reach."""
study_deleted = Signal()
"""Sent by a worker, with `study`, before a deleted study's rows are erased: the time to remove its files.

`asked` is false for the hidden study of a dry run or an import.
It may be sent twice. The study's slug has been given up by then, so files must be found by its id or its rows.
"""
