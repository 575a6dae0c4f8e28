# DOCUMENTS is the folder that `riverbank` sees. The workers and the server see no files, and only these services reach
# the database. The server needs RIVERBANK_READ_TOKEN or RIVERBANK_REVIEW_TOKEN, and is at http://127.0.0.1:8000.
x-riverbank: &riverbank
  build: .
  init: true
  # A variable with no value is passed on if it is set.
  environment:
    RIVERBANK_DB: postgresql://riverbank@postgres/riverbank
    PGPASSWORD: ${POSTGRES_PASSWORD:-riverbank}
    RIVERBANK_READ_TOKEN:
    RIVERBANK_REVIEW_TOKEN:
    RIVERBANK_MODEL_PROVIDER:
    RIVERBANK_MODEL_NAME:
    OPENAI_API_KEY:
    OPENAI_BASE_URL:
    ANTHROPIC_API_KEY:
    OLLAMA_BASE_URL:
  depends_on:
    postgres:
      condition: service_healthy

services:
  postgres:
    image: postgres:17
    shm_size: 256mb
    environment:
      POSTGRES_USER: riverbank
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-riverbank}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, since the image's first, temporary server answers on its socket alone.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=riverbank]
      interval: 2s
      retries: 30

  riverbank:
    <<: *riverbank
    profiles: [commands] # `up` leaves it alone
    volumes:
      - ${DOCUMENTS:-./examples}:/documents:ro

  worker:
    <<: *riverbank
    command: [worker]
    restart: unless-stopped
    deploy:
      replicas: 2

  server:
    <<: *riverbank
    command: [serve, --host, 0.0.0.0]
    ports:
      - 127.0.0.1:8000:8000

volumes:
  database:
