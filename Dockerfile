# docker build -t gaia-agent .
# docker run --rm -v gaia-agent:/home/agent gaia-agent eval
FROM python:3.11-slim-bookworm

COPY packages.txt requirements.txt /source/
RUN apt-get update \
    && xargs apt-get install -y --no-install-recommends < /source/packages.txt \
    && rm -rf /var/lib/apt/lists/*
RUN pip install --no-cache-dir --prefer-binary -r /source/requirements.txt
COPY . /source
RUN pip install --no-cache-dir --no-deps /source && useradd --create-home agent

# Runs, models and the web's cache all live in this folder.
USER agent
WORKDIR /home/agent
ENTRYPOINT ["gaia-agent"]
CMD ["--help"]
