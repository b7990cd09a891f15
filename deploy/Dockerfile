# From the top of the repository: docker build -f deploy/Dockerfile -t rerunway .
ARG NODE_IMAGE=node:20-bookworm-slim

FROM ${NODE_IMAGE} AS build
WORKDIR /src
COPY package.json package-lock.json ./
RUN npm ci --include=dev --ignore-scripts --no-audit --no-fund
COPY . .
RUN npm pack && mv rerunway-*.tgz /tmp/rerunway.tgz

FROM ${NODE_IMAGE}
COPY --from=build /tmp/rerunway.tgz /tmp/
RUN npm install --global --ignore-scripts --no-audit --no-fund /tmp/rerunway.tgz \
  && npm cache clean --force \
  && install -d -o 1000 -g 1000 /data
# Beyond loopback it refuses to start until there is a way to sign in.
ENV HOST=0.0.0.0 PORT=3000 RERUNWAY_STORE=file:/data/rerunway.db
USER 1000:1000
WORKDIR /data
VOLUME /data
EXPOSE 3000
HEALTHCHECK --timeout=10s --start-period=60s \
  CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.PORT}/api/v1/health`).then((reply) => process.exit(reply.ok ? 0 : 1))"]
ENTRYPOINT ["rerunway"]
