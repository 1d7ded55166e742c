FROM python:3.11-slim

ARG EXTRAS=""
COPY . /source
RUN pip install --no-cache-dir "/source${EXTRAS:+[$EXTRAS]}" && rm -r /source \
    && useradd --create-home standpoint && install -d -o standpoint /data

USER standpoint
# Downloaded encoders lie in the volume too, so that a new container still has those its models need.
ENV STANDPOINT_DATA=/data HF_HOME=/data/huggingface
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["standpoint"]
CMD ["serve", "--host", "0.0.0.0"]
