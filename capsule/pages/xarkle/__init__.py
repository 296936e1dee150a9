"""The pages of the table game."""
