"""Xarkle's tables."""
