"""A release in other tools' formats, and a round's raw answers as a table. Each is made when it is asked for."""
