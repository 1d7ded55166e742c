"""The annotator's path: entering a round, claiming units and storing answers.

This is the hot path of the product, so it speaks SQL, in the dialect that SQLite and PostgreSQL share.
Two rules keep it right under concurrency:

- Whoever changes a participant's assignments first locks their enrolment.
- A transaction that has to wait for several quota rows locks them in the order of their position.
"""
