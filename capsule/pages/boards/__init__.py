"""The public record: home, standings, feeds and the dice's secrets."""
