"""What the web app and the wiki show."""
