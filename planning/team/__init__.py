"""The page on which a round’s invited coders stand side by side: their progress and their agreement."""
