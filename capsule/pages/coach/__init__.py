"""Learning the game: rules, reviews and practice."""
