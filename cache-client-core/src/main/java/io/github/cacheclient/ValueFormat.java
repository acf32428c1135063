package io.github.cacheclient;

/** How the default codec writes a value. Every reader opens both forms, so this can be changed on live keys. */
public enum ValueFormat {
    /** JSON if that holds the value exactly in 4 KB or less, and otherwise binary. */
    AUTO,
    /** Always JSON. A value that JSON cannot hold exactly is refused. */
    JSON,
    /** Always binary. */
    BINARY
}
