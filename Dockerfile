FROM caddy:2.11-alpine AS proxy
# The program is marked as needing a capability, and would not start with all of them dropped.
RUN setcap -r /usr/bin/caddy && chown 10002:10002 /data/caddy /config/caddy
COPY --chmod=644 deploy/Caddyfile /etc/caddy/Caddyfile
USER 10002:10002

FROM python:3.11-slim-bookworm AS build
COPY . /source
# The build hook brings its own Node and builds the frontend into the package.
RUN python -m venv /opt/readtrace \
 && /opt/readtrace/bin/pip install --no-cache-dir --constraint /source/constraints.txt "/source[ocr,translate]"

FROM python:3.11-slim-bookworm AS base
# A new volume takes its owner from the folder that it is mounted on.
RUN useradd --uid 10001 --user-group --create-home readtrace \
 && install -d -o readtrace -g readtrace -m 700 /data /models \
 && install -d -o readtrace -g readtrace /secrets/readtrace /secrets/postgres /secrets/redis
ENV PATH=/opt/readtrace/bin:$PATH \
    PYTHONUNBUFFERED=1 \
    ORT_DISABLE_TELEMETRY=1 \
    READTRACE_DATA_DIR=/data \
    READTRACE_MODEL_DIR=/models
WORKDIR /home/readtrace
ENTRYPOINT ["readtrace"]
CMD ["serve", "--host", "0.0.0.0"]

FROM base AS gpu
# CTranslate2's wheel holds all of CUDA that it needs but cuBLAS. The driver comes from the host.
RUN pip install --no-cache-dir --no-deps --target /opt/cuda nvidia-cublas-cu12==12.8.4.1
ENV LD_LIBRARY_PATH=/opt/cuda/nvidia/cublas/lib \
    NVIDIA_DRIVER_CAPABILITIES=compute,utility
COPY --from=build /opt/readtrace /opt/readtrace
USER 10001:10001

FROM base AS cpu
COPY --from=build /opt/readtrace /opt/readtrace
COPY --chmod=644 deploy/passwords.sh /opt/passwords.sh
USER 10001:10001
