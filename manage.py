#!/usr/bin/env python
"""The `standpoint` command, from a checkout."""

from standpoint.cli import main

if __name__ == "__main__":
    main()
