# Gunicorn's HTTP parser is compiled on installing, and the slim image has no compiler.
FROM python:3.11 AS build

ARG EXTRAS=""
COPY . /source
RUN python -m venv /venv \
    && /venv/bin/pip install --no-cache-dir --constraint /source/constraints.txt "/source${EXTRAS:+[$EXTRAS]}"

FROM python:3.11-slim

COPY --from=build /venv /venv
RUN useradd --create-home standpoint && install -d -o standpoint /data

USER standpoint
# Downloaded encoders lie in the volume too, so that a new container still has those its models need.
ENV PATH=/venv/bin:$PATH STANDPOINT_DATA=/data HF_HOME=/data/huggingface
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["standpoint"]
CMD ["serve", "--host", "0.0.0.0"]
