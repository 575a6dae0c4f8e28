"""Turns fixes into a diff for `git apply`."""
