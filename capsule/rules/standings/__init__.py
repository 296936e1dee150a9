"""Places, points, averages, streaks, the house and leagues."""
