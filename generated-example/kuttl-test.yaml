# README.md says what these tests need.
apiVersion: kuttl.dev/v1beta1
kind: TestSuite
testDirs:
  - ./tests/kuttl/
timeout: 240
