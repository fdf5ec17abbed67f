# mvn package -DskipTests && docker build --tag minilake minilake-standalone
# The base needs Java 17 or later, bash, and glibc with libstdc++ (for DuckDB).
ARG BASE_IMAGE=eclipse-temurin:21-jre
FROM ${BASE_IMAGE}

# Task containers run as the owner of /data. 185 is also the user of the apache/spark image.
RUN echo 'minilake:x:185:185::/tmp:/usr/sbin/nologin' >> /etc/passwd \
    && mkdir /data \
    && chown 185:185 /data
USER 185:185
ENV MINILAKE_BIND_HOST=0.0.0.0 MINILAKE_DATA_DIR=/data
VOLUME /data
WORKDIR /tmp
EXPOSE 8000 8443

# In bash, since a base need not have curl.
HEALTHCHECK --interval=2s --timeout=5s --start-period=2m --retries=5 CMD ["bash", "-c", "\
    exec 3<>/dev/tcp/127.0.0.1/${MINILAKE_PORT:-8000} \
    && printf 'GET /_minilake/health HTTP/1.0\\r\\nHost: localhost\\r\\n\\r\\n' >&3 \
    && read -r _ status _ <&3 && [ $status = 200 ]"]
ENTRYPOINT ["java", "-jar", "/opt/minilake/minilake.jar"]
COPY target/minilake.jar /opt/minilake/
