"""Gold data: settled by rule or by a curator, released, and offered in other tools' formats."""
