"""A reactor that runs only the game's timer, for a capsule that is called directly."""

from twisted.internet.task import Clock


class TimerOnly(Clock):
    """Put it in place of the timekeeper's reactor. The timer then has its turns in `advance`."""

    def callWhenRunning(self, start, *arguments):
        start.__self__.clock = self
        start(*arguments)
