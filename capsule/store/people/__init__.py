"""Players: their accounts, certificates, leagues and words."""
