"""The solvers and their tables, and what is built on them: goals, reviews and puzzles."""
