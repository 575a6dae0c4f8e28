FROM python:3.12-slim
COPY pyproject.toml README.md /src/
COPY riverbank /src/riverbank
COPY ontology /src/ontology
COPY profiles /src/profiles
COPY sql /src/sql
RUN pip install --no-cache-dir /src && useradd --create-home riverbank
USER riverbank
WORKDIR /documents
ENTRYPOINT ["riverbank"]
CMD ["status"]
