package io.github.cacheclient.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/** Runs a {@link ChildApp}, and gives it orders. */
final class ChildJvm implements AutoCloseable {
    /** All that it has printed, but for its answers. */
    final List<String> log = Collections.synchronizedList(new ArrayList<>());

    private final BlockingQueue<String> answers = new LinkedBlockingQueue<>();
    private final Process process;

    ChildJvm(int port, int timeoutMillis, String... jvmOptions) throws IOException {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(List.of(jvmOptions));
        command.addAll(List.of("-XX:TieredStopAtLevel=1", "-cp", System.getProperty("java.class.path")));
        command.addAll(List.of(ChildApp.class.getName(), "" + port, "" + timeoutMillis));
        process = new ProcessBuilder(command).redirectErrorStream(true).start();
        var unused = FaultTest.inBackground(() -> {
            process.inputReader(UTF_8).lines().forEach(this::sort);
            return answers.add("the application ended");
        });
    }

    private void sort(String line) {
        // A log line that a full heap has cut short may come first.
        int answer = line.indexOf(ChildApp.ANSWER);
        if (answer < 0) {
            log.add(line);
        } else {
            answers.add(line.substring(answer + ChildApp.ANSWER.length()));
        }
    }

    /** Gives an order, and checks its answer. */
    void order(String word, String expected) {
        try {
            process.outputWriter(UTF_8).append(word).append('\n').flush();
            assertThat(answers.poll(2, TimeUnit.MINUTES))
                    .as(() -> "the answer to '" + word + "', after:\n" + String.join("\n", List.copyOf(log)))
                    .isEqualTo(expected);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    void signal(String name) throws Exception {
        assertThat(new ProcessBuilder("sh", "-c", "kill -" + name + " " + process.pid())
                        .start()
                        .waitFor())
                .isZero();
    }

    @Override
    public void close() {
        process.destroyForcibly();
    }
}
