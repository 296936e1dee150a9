"""The games themselves: pure, immutable, and handed their clock and dice."""
