"""The daily game: its games and days, which of them count, and the standings."""
