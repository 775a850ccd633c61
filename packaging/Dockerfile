# An image with only profkit in it. From the top of the checkout:
#   docker build -f packaging/Dockerfile -t profkit .
#   docker run --rm -u "$(id -u)" -v "$PWD:/profiles" profkit merge hosts/ -o app.afdo
FROM debian:12-slim AS build
COPY . /profkit
RUN /profkit/dev package && mkdir /opt/profkit && \
    tar -xzf /profkit/build/profkit-*.tar.gz --strip-components=1 -C /opt/profkit

FROM debian:12-slim
COPY --from=build /opt/profkit /opt/profkit
ENV PATH=/opt/profkit/bin:$PATH
WORKDIR /profiles
ENTRYPOINT ["profkit"]
