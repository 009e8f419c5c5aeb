# For hosts that cannot confine students' code themselves. See docs/security.md.
FROM python:3.13-slim
COPY pyproject.toml README.md /source/
COPY autograder /source/autograder
COPY assignments /source/assignments
COPY reference /source/reference
# Add the libraries that your course needs, such as pandas, to this line.
RUN pip install --no-cache-dir /source && rm -r /source
ENV HOME=/tmp
WORKDIR /course
ENTRYPOINT ["autograder"]
