name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: 17
          cache: maven
      - run: .ci/run

  newest:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: 17
          cache: maven
      - run: sudo apt-get update -qq && sudo apt-get install -y -qq redis-server nutcracker
      - run: mvn --batch-mode --no-transfer-progress test -Pnewest -Dquick -pl cache-client-core -am

  compatibility:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: | # The last is the default.
            25
            17
          cache: maven
      - run: sudo apt-get update -qq && sudo apt-get install -y -qq redis-server
      - run: >-
          mvn --batch-mode --no-transfer-progress verify -Pcompatibility
          -pl cache-client-compatibility -am -DskipTests -Djava25.home="$JAVA_HOME_25_X64"
