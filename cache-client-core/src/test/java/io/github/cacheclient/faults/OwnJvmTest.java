package io.github.cacheclient.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.cacheclient.testkit.RedisServer;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What can be seen only from outside a JVM: its pauses, its heap and its threads. */
class OwnJvmTest extends FaultTest {
    private final RedisServer redis = own(RedisServer.start());

    @Test
    void aPauseOfOurOwnJvmIsNoOutage() throws Exception {
        ChildJvm child = own(new ChildJvm(redis.port(), 3_000, "-Xmx192m", "-XX:+ExitOnOutOfMemoryError"));
        child.order("cache", "cached");
        child.order("keep-reading-gently", "reading");
        child.log.clear();

        // Redis is held across the pause, so the JVM wakes with a reply long overdue and not yet read.
        redis.freeze();
        pass(50);
        child.signal("STOP");
        pass(6_500);
        child.signal("CONT");
        pass(200);
        redis.thaw();

        child.order("cache", "cached");
        assertThat(List.copyOf(child.log)).noneMatch(line -> line.contains("out of reach"));
    }

    @Test
    @Tag("soak")
    void keepsMemoryFlatThroughALongOutageThenStopsLeavingNoThread() throws Exception {
        ChildJvm child = own(new ChildJvm(
                redis.port(), 300, "-Xmx192m", "-XX:+ExitOnOutOfMemoryError", "-D" + ChildApp.COPY_TEXT + "=true"));
        child.order("cache", "cached");

        redis.freeze();

        child.order("flood", "survived");
        child.order("close", "[]");
        assertThat(List.copyOf(child.log)).anyMatch(line -> line.contains("never confirmed"));
    }

    @Test
    void answersRightAndStillRidesOutAnOutageAfterTheHeapWasFull() throws Exception {
        ChildJvm child = own(new ChildJvm(redis.port(), 300, "-Xmx48m"));
        child.order("cache", "cached");
        child.order("keep-reading", "reading");
        child.order("count-wrong", "0");

        child.order("fill-heap", "freed");

        child.order("count-wrong", "0");
        child.order("cache", "cached");
        redis.call("SAVE");
        redis.kill();
        child.order("evict-in-outage", "queued");
        redis.restart();
        child.order("await-replay", "replayed");
        assertThat(redis.call("EXISTS", "shop:1")).isEqualTo(0L);
        child.order("cache", "cached");
        child.order("count-wrong", "0");
    }
}
