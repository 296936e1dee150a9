"""What the operator looks after: upgrades, the server's key, backups and checks."""
