"""What people type: names, links, lines and numbers."""
