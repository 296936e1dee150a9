"""What handlers are built from. Nothing here answers a URL."""
