"""The web app, the HTTP API and the MCP server: thin shells over the facade."""
