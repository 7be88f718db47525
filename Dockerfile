FROM python:3.14-slim

COPY . /src
RUN pip install --no-cache-dir /src && useradd --create-home kgp && install -d -o kgp /state

USER kgp
ENV KGP_HOME=/state/home KGP_CACHE=/state/cache HF_HOME=/state/huggingface
WORKDIR /data
ENTRYPOINT ["kgp"]
