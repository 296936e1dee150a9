"""Xarkle: dice and cards for two to six players."""
