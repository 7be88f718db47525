FROM python:3.14-slim

COPY . /src
RUN pip install --no-cache-dir '/src[serve]' && useradd --create-home kgp && install -d -o kgp -m 1777 /state

USER kgp
ENV USER=kgp HOME=/state KGP_HOME=/state/home KGP_CACHE=/state/cache HF_HOME=/state/huggingface
WORKDIR /data
ENTRYPOINT ["kgp"]
