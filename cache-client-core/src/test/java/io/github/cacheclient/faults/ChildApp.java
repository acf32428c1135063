package io.github.cacheclient.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.cacheclient.RegionSettings;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;

/** An application in a JVM of its own, for {@link OwnJvmTest}. It obeys one word a line, and answers each. */
final class ChildApp {
    static final String ANSWER = "answer: ";

    private ChildApp() {}

    public static void main(String[] arguments) throws Exception {
        var factory = Driver.LETTUCE.factory(FaultTest.at(Integer.parseInt(arguments[0])));
        Set<Thread> before = Thread.getAllStackTraces().keySet();
        App app = new App(
                factory,
                FaultTest.with(
                        builder -> builder.redisTimeout(Duration.ofMillis(Long.parseLong(arguments[1]))),
                        RegionSettings.defaults().withLocalTier(1 << 20)));
        BufferedReader orders = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        for (String order = orders.readLine(); order != null; order = orders.readLine()) {
            Object answer = switch (order) {
                case "cache" -> cache(app);
                case "keep-reading" -> keepReading(app);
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

    private static String keepReading(App app) {
        Thread reader = new Thread(() -> {
            while (true) {
                app.client.queryWithMutex("other:", 1, String.class, id -> "row");
            }
        });
        reader.setDaemon(true);
        reader.start();
        return "reading";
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
}
