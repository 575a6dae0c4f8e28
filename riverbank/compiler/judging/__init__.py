"""Has the store's judge compare its statements, as the last step of a compile."""
