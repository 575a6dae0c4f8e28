"""Checks every extracted claim before it becomes evidence."""
