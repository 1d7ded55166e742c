"""The annotator's path: joining a round, storing an answer and saying what comes next.

Nearly all traffic passes through here, so this folder and `studies.assignment` speak SQL, in the dialect that
SQLite and PostgreSQL share. An answer goes from `shortcut` through `exchange` to `answers`.
"""
