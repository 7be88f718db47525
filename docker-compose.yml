# KGP_NEO4J_PASSWORD=... docker compose run --rm kgp build examples/news.jsonl
services:
  neo4j:
    image: neo4j:2026.10.2-community
    # The image's NEO4J_AUTH takes no password with a slash, so the password is set first.
    command:
      - bash
      - -ec
      - |
        neo4j-admin dbms set-initial-password --require-password-change=false -- "$$KGP_NEO4J_PASSWORD"
        exec /startup/docker-entrypoint.sh neo4j
    environment:
      KGP_NEO4J_PASSWORD: ${KGP_NEO4J_PASSWORD:?set KGP_NEO4J_PASSWORD to 8 characters or more}
      NEO4J_server_fleet__discovery_enabled: "false"
      NEO4J_dbms_fleet__manager_enabled: "false"
      NEO4J_internal_dbms_cypher__ip__blocklist: 0.0.0.0/0,::/0
      NEO4J_db_query_default__language: CYPHER_5
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
      NEO4J_dbms_security_http__static__content__security__policy__header: >-
        default-src 'self'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:;
        font-src 'self' data:; connect-src 'self' ws://127.0.0.1:* ws://localhost:*; base-uri 'none';
        object-src 'none'; frame-ancestors 'none'
      NEO4J_db_checkpoint_interval_time: 15s
      NEO4J_internal_cypher_use__parameter__size: "false"
      NEO4J_server_memory_heap_max__size: 1536m
      NEO4J_server_memory_pagecache_size: 1g
    ports:
      - 127.0.0.1:7474:7474
      - 127.0.0.1:7687:7687
    volumes:
      - graph:/data
    healthcheck:
      test: [CMD-SHELL, 'NEO4J_USERNAME=neo4j NEO4J_PASSWORD="$$KGP_NEO4J_PASSWORD" cypher-shell "RETURN 1"']
      interval: 10s
      timeout: 20s
      retries: 12

  kgp: &kgp
    build: .
    profiles: [cli]
    user: ${KGP_USER:-1000:1000}
    depends_on:
      neo4j:
        condition: service_healthy
    environment: &environment
      KGP_NEO4J_URI: bolt://neo4j:7687
      KGP_NEO4J_PASSWORD: ${KGP_NEO4J_PASSWORD}
    volumes:
      - state:/state
      - ${KGP_DATA:-.}:/data

  # KGP_NEO4J_PASSWORD=... KGP_TOKEN=... docker compose up serve
  serve:
    <<: *kgp
    profiles: [serve]
    command: [serve, --host, 0.0.0.0, --allow-host, serve]
    environment:
      <<: *environment
      KGP_TOKEN: ${KGP_TOKEN:-}
    ports:
      - 127.0.0.1:8000:8000
    volumes:
      - state:/state

volumes:
  graph:
  state:
