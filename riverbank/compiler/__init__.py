"""The compile pipeline and settling."""
