package io.github.cacheclient.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.cacheclient.CacheCodec;
import io.github.cacheclient.RegionSettings;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.lang.reflect.Type;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;

/** An application in a JVM of its own, which a {@link ChildJvm} runs. It obeys one word a line, and answers each. */
final class ChildApp {
    static final String ANSWER = "answer: ";

    /** The system property that replaces the default codec, which would take most of the time of a flood. */
    static final String COPY_TEXT = "child.copy-text";

    private static volatile Object ballast;

    private ChildApp() {}

    public static void main(String[] arguments) throws Exception {
        var factory = Driver.LETTUCE.factory(FaultTest.at(Integer.parseInt(arguments[0])));
        Set<Thread> before = Thread.getAllStackTraces().keySet();
        App app = new App(
                factory,
                FaultTest.with(
                        builder -> (Boolean.getBoolean(COPY_TEXT) ? builder.codec(new CopyingCodec()) : builder)
                                .redisTimeout(Duration.ofMillis(Long.parseLong(arguments[1]))),
                        RegionSettings.defaults().withLocalTier(1 << 20)));
        CheckingReaders readers = null;
        BufferedReader orders = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        for (String order = orders.readLine(); order != null; order = orders.readLine()) {
            Object answer = switch (order) {
                case "cache" -> cache(app);
                case "keep-reading", "keep-reading-gently" -> {
                    readers = new CheckingReaders(app, order.endsWith("gently") ? 5_000_000 : 0);
                    yield "reading";
                }
                case "count-wrong" -> readers.wrongAnswers();
                case "fill-heap" -> fillHeap();
                case "evict-in-outage" -> evictInOutage(app);
                case "await-replay" -> awaitReplay(app);
                case "flood" -> flood(app);
                case "close" -> close(app, before);
                default -> throw new IllegalArgumentException(order);
            };
            System.out.println(ANSWER + answer);
        }
    }

    private static String cache(App app) {
        app.cache(1, "row");
        return "cached";
    }

    /** Takes every byte of the heap, and whatever the other threads free, for half a second. */
    private static String fillHeap() {
        int size = 1 << 20;
        long fullAt = 0;
        while (fullAt == 0 || System.nanoTime() - fullAt < 500_000_000) {
            try {
                Object[] piece = new Object[size];
                piece[0] = ballast;
                ballast = piece;
            } catch (OutOfMemoryError full) {
                if (size > 1) {
                    size /= 16;
                } else if (fullAt == 0) {
                    fullAt = System.nanoTime();
                }
            }
        }
        ballast = null;
        return "freed";
    }

    private static String evictInOutage(App app) {
        app.awaitOutage();
        app.texts.evict(1);
        return app.status().pendingEvictions() > 0 ? "queued" : "lost";
    }

    private static String awaitReplay(App app) {
        FaultTest.eventually().until(() -> !app.status().outage());
        app.awaitReplayed();
        return "replayed";
    }

    /** A gigabyte of distinct rows, many times the heap. */
    private static String flood(App app) {
        app.awaitOutage();
        String row = "x".repeat(10_000);
        for (int id = 0; id < 100_000; id++) {
            app.read(id, row);
            app.texts.evict(-id);
            app.texts.evict(-id - 100_000);
        }
        return "survived";
    }

    private static List<String> close(App app, Set<Thread> before) {
        app.texts.evict(1);
        app.client.close();
        List<String> left = newThreads(before);
        for (int wait = 0; wait < 200 && !left.isEmpty(); wait++) {
            LockSupport.parkNanos(100_000_000);
            left = newThreads(before);
        }
        return left;
    }

    /** The JDK's common pool is the JVM's, not the client's. */
    private static List<String> newThreads(Set<Thread> before) {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> !before.contains(thread))
                .map(Thread::getName)
                .filter(name -> !name.startsWith("ForkJoinPool.commonPool"))
                .toList();
    }

    /** Stores a string as its own bytes. */
    private static final class CopyingCodec implements CacheCodec {
        @Override
        public <V> Binding<V> bind(Type type) {
            return new Binding<>() {
                @Override
                public byte[] encode(V value) {
                    return ((String) value).getBytes(UTF_8);
                }

                @Override
                @SuppressWarnings("unchecked")
                public V decode(byte[] text, int offset, int length) {
                    return (V) new String(text, offset, length, UTF_8);
                }
            };
        }
    }
}
