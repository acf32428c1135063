package io.github.cacheclient.testkit;

import static io.github.cacheclient.testkit.Support.unchecked;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import redis.embedded.core.ExecutableProvider;

/** One run of a local {@code redis-server}. */
final class RedisProcess {
    private static final String CHOICE = System.getProperty("redis.server", "");

    /** Kills the server when the shell's input ends, which it does however this JVM dies. */
    static final String GUARD = "\"$@\" & exec >&- 2>&-; read _; kill -9 $!; wait";

    private final Process shell;

    /** Returns once this process has said that it listens, so another server on the port is never taken for it. */
    RedisProcess(Path folder, List<String> arguments) {
        List<String> command = new ArrayList<>(List.of("sh", "-c", GUARD, "sh", Binary.PATH));
        command.addAll(arguments);
        shell = unchecked(() -> new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .start());
        CompletableFuture<Boolean> ready = new CompletableFuture<>();
        Support.background("redis-log", () -> follow(ready));
        try {
            unchecked(() -> ready.get(Support.PATIENCE_SECONDS, TimeUnit.SECONDS));
        } catch (RuntimeException e) {
            kill();
            throw e;
        }
    }

    /** Whether a server has been chosen by {@code redis.server}, or is installed. */
    static boolean isAtHand() {
        return !CHOICE.isEmpty() || Support.findProgram("redis-server").isPresent();
    }

    private void follow(CompletableFuture<Boolean> ready) {
        StringBuilder log = new StringBuilder();
        try (var lines = shell.inputReader(UTF_8)) {
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                if (line.contains("Ready to accept connections") || line.contains("Sentinel ID is")) {
                    ready.complete(true);
                } else if (!ready.isDone()) {
                    log.append('\n').append(line);
                }
            }
        } catch (IOException e) {
            log.append('\n').append(e);
        }
        ready.completeExceptionally(new IllegalStateException(Binary.PATH + " did not start:" + log));
    }

    void signal(String name) {
        long pid = shell.children().findFirst().orElseThrow().pid();
        Support.run("sh", "-c", "kill -" + name + " " + pid);
    }

    void kill() {
        end(shell);
    }

    /** Ends the program that {@code shell} runs under the {@link #GUARD}. */
    static void end(Process shell) {
        unchecked(() -> {
            shell.getOutputStream().close();
            return shell.waitFor();
        });
    }

    /** Found on first use, since unpacking the embedded server takes a moment. */
    private static final class Binary {
        static final String PATH = switch (CHOICE) {
            case "" -> onPathOrEmbedded();
            case "embedded" -> embedded();
            default -> Path.of(CHOICE).toAbsolutePath().toString();
        };

        private static String onPathOrEmbedded() {
            return Support.findProgram("redis-server").orElseGet(Binary::embedded);
        }

        private static String embedded() {
            return unchecked(() -> ExecutableProvider.newJarResourceProvider().get())
                    .getAbsolutePath();
        }
    }
}
