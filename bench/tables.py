"""Writes the two solved tables that ship with the coach. docs/coach.md says what they hold."""

from pathlib import Path

import numpy as np

from capsule.rules.coach import chase

if __name__ == "__main__":
    folder = Path(chase.__file__).parent
    # The percents are solved from the odds, which are read back from their file.
    np.save(folder / "odds.npy", chase.solve_odds())
    np.savez_compressed(folder / "percents.npz", chase.solve_percents())
