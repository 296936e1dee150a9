"""What each URL answers. `kit` is the machinery; every other folder is an area's handlers."""
