"""A player's own account."""
