"""Standings among friends."""
