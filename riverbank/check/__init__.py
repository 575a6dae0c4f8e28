"""Checks claims against the graph, and generates and grades answers."""
