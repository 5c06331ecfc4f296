FROM python:3.11-slim AS build
RUN python -m venv /opt/streamnem
COPY . /source
RUN /opt/streamnem/bin/pip install --no-cache-dir /source

FROM python:3.11-slim
COPY --from=build /opt/streamnem /opt/streamnem
ENV PATH=/opt/streamnem/bin:$PATH
# A new volume takes the owner of the folder that it covers.
RUN useradd --uid 10001 streamnem && install -d -o streamnem /state
USER streamnem
EXPOSE 6066
ENTRYPOINT ["streamnem"]
CMD ["--help"]
