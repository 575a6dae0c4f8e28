"""The checks that every extracted claim must pass before it becomes evidence."""
