# Proves on each push that the assignments grade as they should.
# Set the repository variable AUTOGRADER to what pip should install: the git+https:// address of
# your copy of autograder, or the path of a wheel in this repository.
name: validate
on: [push, pull_request]
permissions:
  contents: read
jobs:
  validate:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: pip install "${AUTOGRADER:?set the repository variable AUTOGRADER}"
        env:
          AUTOGRADER: ${{ vars.AUTOGRADER }}
      - run: autograder validate --junit validate.xml
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: validate
          path: validate.xml
