"""Gemini over TLS: the Jetforce subclasses, limits and logging."""
