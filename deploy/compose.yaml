# From the project's root: docker compose -f deploy/compose.yaml up --build --detach
name: classifier-playground

x-replica: &replica
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  environment:
    STREAMLIT_SERVER_BASE_URL_PATH: ${PLAYGROUND_PREFIX:-}
    PLAYGROUND_DATABASE: postgresql://playground@/playground?host=/run/postgresql
    FORWARDED_ALLOW_IPS: 172.30.85.10  # Only nginx may say what a visitor's address is.
  depends_on:
    database:
      condition: service_healthy
  volumes:
    - socket:/run/postgresql:ro
  restart: unless-stopped
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  mem_limit: 2g  # Keep it above PLAYGROUND_MEMORY_MB.

services:
  # Their addresses are fixed, and listed in replicas.conf, so that nginx finds one that restarts.
  app1:
    <<: *replica
    networks:
      default:
        ipv4_address: 172.30.85.11
  app2:
    <<: *replica
    networks:
      default:
        ipv4_address: 172.30.85.12
  app3:
    <<: *replica
    networks:
      default:
        ipv4_address: 172.30.85.13

  # It is on no network, so it needs no password. The replicas reach it by its socket file.
  database:
    image: postgres:18-trixie
    network_mode: none
    environment:
      POSTGRES_USER: playground
      POSTGRES_HOST_AUTH_METHOD: trust
    volumes:
      - rooms:/var/lib/postgresql
      - socket:/var/run/postgresql
    healthcheck:
      # By TCP, since the socket file also answers while the image first sets the database up.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=playground]
      interval: 5s
      start_period: 60s
    user: postgres
    restart: unless-stopped
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    mem_limit: 1g

  nginx:
    image: nginx:1.28-alpine
    networks:
      default:
        ipv4_address: 172.30.85.10
    depends_on:
      app1:
        condition: service_healthy
    volumes:
      - ./nginx.conf:/etc/playground/nginx.conf:ro
      - ./replicas.conf:/etc/playground/replicas.conf:ro
    ports:
      - '127.0.0.1:8080:8080'
    entrypoint: [nginx, -p, /tmp, -c, /etc/playground/nginx.conf, -e, stderr, -g, daemon off;]
    user: nginx
    restart: unless-stopped
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]

volumes:
  rooms:
  socket:

networks:
  default:
    ipam:
      config:
        - subnet: 172.30.85.0/24
          ip_range: 172.30.85.128/25
