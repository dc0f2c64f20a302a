# From the repository's root:
#   docker build -f docker/Dockerfile --target cuda -t arnet:cuda .
#   docker build -f docker/Dockerfile --target cpu -t arnet:cpu .

FROM python:3.11-slim-bookworm AS base
ENV PIP_NO_CACHE_DIR=1 PATH=/opt/venv/bin:$PATH
RUN python -m venv /opt/venv
WORKDIR /workspace
ENTRYPOINT ["arnet"]

FROM base AS cpu
RUN pip install torch==2.14.1 torchvision==0.29.1 --index-url https://download.pytorch.org/whl/cpu
COPY . /opt/arnet
RUN pip install "/opt/arnet[all]"

# PyPI's Linux wheels of PyTorch bring the CUDA libraries, and `docker run --gpus all` brings the driver.
FROM base AS cuda
ENV NVIDIA_DRIVER_CAPABILITIES=compute,utility
# PyTorch runs some GPU operations through Triton, which compiles its launchers with a C compiler on first use.
RUN apt-get update && apt-get install -y --no-install-recommends gcc libc6-dev && rm -rf /var/lib/apt/lists/*
RUN pip install torch==2.14.1 torchvision==0.29.1
COPY . /opt/arnet
RUN pip install "/opt/arnet[all]"
