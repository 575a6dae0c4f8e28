"""From the bytes of a file that is not fit to quote to the text that is stored for it."""
