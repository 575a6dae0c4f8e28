"""The report: one HTML file that tells the owners of pages what needs mending."""
