"""Signing up, the lobby, the daily game and its result."""
