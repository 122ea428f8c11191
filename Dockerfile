# The matcher as MELT runs it. docs/oaei.md says how to build and submit it.
FROM python:3.11-slim

COPY . /tmp/alignprompt
RUN pip install --no-cache-dir /tmp/alignprompt && rm -r /tmp/alignprompt && useradd --create-home matcher

USER matcher
WORKDIR /home/matcher
# One run fetches and converts the default models, so that no task waits for a download or needs a network.
RUN alignprompt demo && rm -rf runs

# MELT maps the first exposed port to the host's loopback, which reaches the container from outside its own.
EXPOSE 8080
# As process 1, Python would not hear the usual SIGTERM.
STOPSIGNAL SIGINT
ENTRYPOINT ["alignprompt", "serve", "--host", "0.0.0.0", "--port", "8080"]
