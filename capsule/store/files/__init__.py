"""The files beneath the database: where they are, who holds them, and how they are replaced."""
