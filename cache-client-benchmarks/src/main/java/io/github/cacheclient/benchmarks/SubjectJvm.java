package io.github.cacheclient.benchmarks;

import io.github.cacheclient.benchmarks.subject.Library;
import io.github.cacheclient.benchmarks.workload.Reply;
import io.github.cacheclient.benchmarks.workload.SubjectMain;
import io.github.cacheclient.benchmarks.workload.Turn;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.springframework.util.StringUtils;

/** The harness's end of a subject's JVM. One that dies or hangs fails its turn, and is not used again. */
final class SubjectJvm implements AutoCloseable {
    /** Two cores get one optimising compiler thread by default, which a saturating load leaves too little time. */
    private static final List<String> JVM_OPTIONS = List.of(
            "-XX:CICompilerCount=3",
            "-XX:-UseDynamicNumberOfCompilerThreads",
            "-Xms1g",
            "-Xmx1g",
            "-XX:+UseG1GC",
            "-XX:+AlwaysPreTouch");

    private static final Duration PATIENCE = Duration.ofMinutes(3);

    private final Servers servers;
    private final Path log;
    private final Process process;
    private final Socket socket;
    private final ObjectOutputStream orders;
    private final ObjectInputStream replies;

    SubjectJvm(Library library, boolean virtualThreads, Options options, Servers servers) throws IOException {
        this.servers = servers;
        this.log = options.out.resolve("logs").resolve(library + (virtualThreads ? "-virtual" : "") + ".log");
        Path home =
                virtualThreads && options.java21 != null ? options.java21 : Path.of(System.getProperty("java.home"));
        try (ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            List<String> command =
                    new ArrayList<>(List.of(home.resolve("bin/java").toString()));
            command.addAll(JVM_OPTIONS);
            command.addAll(List.of(StringUtils.tokenizeToStringArray(options.jvm.get(library), " ")));
            command.addAll(List.of(SubjectMain.class.getName(), library.name(), "" + listener.getLocalPort()));
            ProcessBuilder builder =
                    new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile());
            builder.environment().put("CLASSPATH", System.getProperty("java.class.path"));
            this.process = builder.start();
            listener.setSoTimeout(30_000);
            this.socket = listener.accept();
        } catch (SocketTimeoutException e) {
            throw new IOException("see " + log, e);
        }
        socket.setTcpNoDelay(true);
        this.orders = new ObjectOutputStream(socket.getOutputStream());
        this.replies = new ObjectInputStream(socket.getInputStream());
    }

    Reply take(Turn.Order order) {
        return ask(order, PATIENCE.plus(order.warmUp()).plus(order.length().multipliedBy(3)));
    }

    void endScenario() {
        ask(SubjectMain.END_OF_SCENARIO, PATIENCE);
    }

    boolean isAlive() {
        return process.isAlive();
    }

    private Reply ask(Object message, Duration patience) {
        try {
            socket.setSoTimeout((int) patience.toMillis());
            orders.writeObject(message);
            orders.flush();
            Reply reply = (Reply) replies.readObject();
            for (; reply instanceof Reply.Freeze freeze; reply = (Reply) replies.readObject()) {
                servers.setFrozen(freeze.frozen());
                orders.writeByte(0);
                orders.flush();
            }
            return reply;
        } catch (IOException | ClassNotFoundException e) {
            process.destroyForcibly().onExit().join();
            servers.setFrozen(false);
            return new Reply.Failed("its JVM died or hung (" + e + "): see " + log.getFileName());
        }
    }

    /** Lets the JVM exit by itself, so that a flight recording gets written. */
    @Override
    public void close() throws IOException {
        socket.close();
        process.onExit().completeOnTimeout(process, 30, TimeUnit.SECONDS).join().destroyForcibly();
    }
}
