"""What the operator looks after: the data folder, the server's key, backups and checks."""
