"""What a profile holds, and what the profiles of one store share."""
