"""Who gets which unit: pools, places and leases.

Two rules keep this right under concurrency:

- Whoever changes a participant's assignments first locks their enrolment.
- A transaction that has to wait for several quota rows locks them in the order of their position.
"""
