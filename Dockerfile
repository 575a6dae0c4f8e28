# Its Debian has pg_dump 17, which `riverbank backup` needs for the server in docker-compose.yml.
FROM python:3.12-slim-trixie
RUN apt-get update && apt-get install --yes --no-install-recommends git postgresql-client && rm -rf /var/lib/apt/lists/*
COPY pyproject.toml README.md /src/
COPY riverbank /src/riverbank
COPY ontology /src/ontology
COPY profiles /src/profiles
COPY sql /src/sql
RUN pip install --no-cache-dir '/src[docs,llm,serve,workers]' && useradd --create-home riverbank
# The mounted documents belong to a user of the host, and git reads no one else's repository unless told to.
RUN git config --system --add safe.directory /documents
USER riverbank
WORKDIR /documents
ENTRYPOINT ["riverbank"]
CMD ["status"]
