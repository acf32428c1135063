package io.github.cacheclient.testkit;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** Ports, folders, threads and waits that the kit's servers share. */
final class Support {
    static final String HOST = "127.0.0.1";
    static final int PATIENCE_SECONDS = 60;
    static final int CLUSTER_BUS_OFFSET = 10_000;

    private static final int PORTS = 10_000;
    private static final AtomicInteger NEXT_PORT =
            new AtomicInteger(ThreadLocalRandom.current().nextInt(PORTS));

    private Support() {}

    /** A port below the range of outgoing connections, so that none of them takes it while its server restarts. */
    static int freePort() {
        for (int tries = 0; tries < PORTS; tries++) {
            int port = 12_000 + NEXT_PORT.getAndIncrement() % PORTS;
            if (isFree(port) && isFree(port + CLUSTER_BUS_OFFSET)) {
                return port;
            }
        }
        throw new IllegalStateException("No free port on " + HOST);
    }

    private static boolean isFree(int port) {
        try {
            listen(port).close();
            return true;
        } catch (IOException taken) {
            return false;
        }
    }

    static ServerSocket listen(int port) throws IOException {
        return new ServerSocket(port, 512, InetAddress.getAllByName(HOST)[0]);
    }

    /** Looks on the PATH, and where Debian puts daemons. */
    static Optional<String> findProgram(String name) {
        String folders = System.getenv().getOrDefault("PATH", "") + File.pathSeparator + "/usr/sbin";
        return Stream.of(folders.split(File.pathSeparator))
                .map(folder -> Path.of(folder, name).toAbsolutePath())
                .filter(Files::isExecutable)
                .map(Path::toString)
                .findFirst();
    }

    static Path newFolder() {
        return unchecked(() -> Files.createTempDirectory("redis-test"));
    }

    static void delete(Path folder) {
        if (Files.exists(folder)) {
            try (Stream<Path> files = Files.walk(folder)) {
                files.sorted(Comparator.reverseOrder()).forEach(file -> unchecked(() -> Files.deleteIfExists(file)));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    static void background(String name, Runnable work) {
        Thread thread = new Thread(work, "testkit-" + name);
        thread.setDaemon(true);
        thread.start();
    }

    static void run(String... command) {
        Process process = unchecked(() -> new ProcessBuilder(command).start());
        if (unchecked(process::waitFor) != 0) {
            throw new IllegalStateException(String.join(" ", command) + " exited with " + process.exitValue());
        }
    }

    static void await(String what, BooleanSupplier condition) {
        long start = System.nanoTime();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - start > TimeUnit.SECONDS.toNanos(PATIENCE_SECONDS)) {
                throw new IllegalStateException("Gave up waiting until " + what);
            }
            sleep(10);
        }
    }

    static void sleep(long millis) {
        unchecked(() -> {
            Thread.sleep(millis);
            return millis;
        });
    }

    static <T> T unchecked(Callable<T> work) {
        try {
            return work.call();
        } catch (RuntimeException e) {
            throw e;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }
}
