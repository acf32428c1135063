package io.github.cacheclient.benchmarks.service;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class CommitsTest {
    private final Commits commits = new Commits();

    @Test
    void anOlderVersionIsStaleOnlyForAReadThatBeganAfterTheCommit() {
        commits.record(7, 1, 100);
        assertThat(commits.isStale(7, 0, 101)).isTrue();
        assertThat(commits.isStale(7, 0, 99)).isFalse();
        assertThat(commits.isStale(7, 1, 101)).isFalse();
        assertThat(commits.isStale(8, 0, 101)).isFalse();
    }

    @Test
    void aCommitThatReturnsBeforeAnEarlierOneCounts() {
        commits.record(7, 2, 100);
        commits.record(7, 1, 200);
        assertThat(commits.isStale(7, 0, 150)).isTrue();
    }
}
