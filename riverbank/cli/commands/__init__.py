"""The commands. Each module is named after the chief one in it."""
