"""Find, decode, parse and fragment files."""
