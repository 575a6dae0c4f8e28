"""The `llm` judge, which reads each page against its neighbours and then challenges what it found."""
