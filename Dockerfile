FROM python:3.11-slim-bookworm

# The fonts are for names in other scripts, in reports.
RUN apt-get update \
    && apt-get install -y --no-install-recommends fonts-noto-core fonts-noto-cjk \
    && rm -rf /var/lib/apt/lists/*
COPY requirements.txt /src/
RUN pip install --no-cache-dir -r /src/requirements.txt
COPY . /src
RUN pip install --no-cache-dir --no-deps /src \
    && useradd --create-home --uid 10001 fvclab \
    && install -d -o fvclab -g fvclab -m 700 /data

USER fvclab
WORKDIR /data
ENV FVCLAB_DATA_DIR=/data
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["fvclab"]
CMD ["web", "--listen", "0.0.0.0:8000"]
