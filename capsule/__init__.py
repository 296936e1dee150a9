"""A daily Farkle game for Geminispace."""
