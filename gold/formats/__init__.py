"""A release in other tools’ formats. Each is made from the stored files when it is asked for."""
