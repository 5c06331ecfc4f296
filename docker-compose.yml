# Kafka and two workers, reachable from this machine only. See docs/operations.md.
#
#   export STREAMNEM_TOKEN=$(openssl rand -hex 16)
#   docker compose up --build --wait
#   streamnem ingest examples/en/feed.jsonl --broker 127.0.0.1:9092
#   streamnem status --url http://127.0.0.1:6066 --wait
name: streamnem

x-worker: &worker
  build: .
  command: [worker, --state, /state, --seeds, /seeds.csv, --host, 0.0.0.0]
  environment:
    STREAMNEM_BROKER: kafka:19092
    STREAMNEM_TOKEN: ${STREAMNEM_TOKEN:?set it to a long secret, which the HTTP interface will ask for}
  depends_on:
    kafka:
      condition: service_healthy
  healthcheck:
    test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:6066/ready', timeout=5)"]
    interval: 10s
    timeout: 10s
    retries: 6
    start_period: 5m
  init: true
  restart: unless-stopped
  stop_grace_period: 30s

x-seeds: &seeds
  type: bind
  source: ${SEEDS:-./examples/en/seeds.csv}
  target: /seeds.csv
  read_only: true

services:
  kafka:
    image: apache/kafka:4.1.0
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: HOST://:9092,INTERNAL://:19092,CONTROLLER://localhost:19093
      KAFKA_ADVERTISED_LISTENERS: HOST://127.0.0.1:9092,INTERNAL://kafka:19092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: HOST:PLAINTEXT,INTERNAL:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_INTER_BROKER_LISTENER_NAME: INTERNAL
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:19093
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
      # So that a pages topic which a crawler creates by writing to it can be replayed too.
      KAFKA_LOG_RETENTION_MS: -1
      KAFKA_NUM_PARTITIONS: 8
    ports: ["127.0.0.1:9092:9092"]
    volumes: ["kafka:/var/lib/kafka/data"]
    healthcheck:
      test: [CMD, /opt/kafka/bin/kafka-broker-api-versions.sh, --bootstrap-server, "kafka:19092"]
      interval: 15s
      timeout: 15s
      retries: 8
      start_period: 1m
    restart: unless-stopped

  worker1:
    <<: *worker
    ports: ["127.0.0.1:6066:6066"]
    volumes: ["worker1:/state", *seeds]

  worker2:
    <<: *worker
    ports: ["127.0.0.1:6067:6066"]
    volumes: ["worker2:/state", *seeds]

volumes:
  kafka:
  worker1:
  worker2:
