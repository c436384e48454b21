# Build from the project's root: docker build -f deploy/Dockerfile .
FROM python:3.12-slim

COPY requirements.txt /source/
RUN pip install --no-cache-dir -r /source/requirements.txt
COPY pyproject.toml README.md LICENSE /source/
COPY scorer /source/scorer
COPY baselines /source/baselines
COPY platform /source/platform
COPY templates /source/templates
RUN pip install --no-cache-dir --no-deps /source \
    && useradd --uid 1000 --create-home nerboard \
    && install -d -o nerboard -m 700 /data

USER nerboard
WORKDIR /home/nerboard
ENV NERBOARD_DATA=/data PYTHONUNBUFFERED=1
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["nerboard"]
CMD ["serve", "--host", "0.0.0.0"]
