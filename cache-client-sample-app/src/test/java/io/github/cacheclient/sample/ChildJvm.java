package io.github.cacheclient.sample;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.awaitility.Awaitility;

/** A JVM with a temporary folder of its own, by which any Redis that it unpacked and started can be found later. */
public final class ChildJvm implements AutoCloseable {
    private final Path folder;
    private final Process process;

    public ChildJvm(Path folder, Class<?> main, String... arguments) throws IOException {
        this.folder = folder.toRealPath();
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-Djava.io.tmpdir=" + this.folder,
                "-cp",
                System.getProperty("java.class.path"),
                main.getName()));
        command.addAll(List.of(arguments));
        process = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("output").toFile())
                .start();
    }

    public String output() throws IOException {
        return Files.readString(folder.resolve("output"));
    }

    /** Waits for the JVM to print something that matches, and returns that. */
    public String awaitOutput(String regex) {
        Pattern wanted = Pattern.compile(regex);
        return Awaitility.await()
                .pollInterval(Duration.ofMillis(20))
                .atMost(Duration.ofMinutes(2))
                .until(() -> wanted.matcher(output()), Matcher::find)
                .group();
    }

    /** Sends SIGTERM, which a JVM treats as it does Ctrl-C, and says whether the JVM ended. */
    public boolean stop() throws InterruptedException {
        process.destroy();
        return process.waitFor(1, TimeUnit.MINUTES);
    }

    public List<ProcessHandle> redisProcesses() {
        return ProcessHandle.allProcesses()
                .filter(each -> each.info().command().orElse("").startsWith(folder.toString()))
                .toList();
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
        redisProcesses().forEach(ProcessHandle::destroyForcibly);
    }
}
