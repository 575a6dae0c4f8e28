# docker compose run --rm riverbank compile suppliers
# DOCUMENTS is the folder that riverbank sees. The database has no published port, so only these services reach it.
services:
  postgres:
    image: postgres:17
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
    build: .
    environment:
      RIVERBANK_DB: postgresql://riverbank@postgres/riverbank
      PGPASSWORD: ${POSTGRES_PASSWORD:-riverbank}
    volumes:
      - ${DOCUMENTS:-./examples}:/documents:ro
    depends_on:
      postgres:
        condition: service_healthy

volumes:
  database:
