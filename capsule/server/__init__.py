"""Doors: each turns a connection into Jetforce's environ, and carries the reply back."""
