package io.github.cacheclient.benchmarks.workload;

import io.github.cacheclient.benchmarks.subject.Api;
import io.github.cacheclient.benchmarks.subject.Cache;
import io.github.cacheclient.benchmarks.subject.Library;
import io.github.cacheclient.benchmarks.subject.Subject;
import io.github.cacheclient.benchmarks.subject.Table;
import io.github.cacheclient.benchmarks.value.Shape;
import java.io.EOFException;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.Socket;
import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.Callable;
import org.slf4j.LoggerFactory;
import org.springframework.core.NestedExceptionUtils;

/** A subject's JVM: takes turns as the harness orders them, idles in between, and exits when the harness hangs up. */
public final class SubjectMain {
    /** Sent in place of an order when a scenario is over. */
    public static final String END_OF_SCENARIO = "end";

    /** The JIT has settled when it works for less than this share of two turns in a row. */
    private static final double QUIET_JIT = 0.1;

    private final Library library;
    private final Table table = new Table();
    private final Map<Api, AutoCloseable> kept = new EnumMap<>(Api.class);
    private final Instances instances;
    private final ObjectOutputStream replies;
    private final ObjectInputStream orders;
    private boolean usedLocalTier;

    private SubjectMain(Library library, Socket harness) throws IOException {
        this.library = library;
        this.instances = new Instances(library, table);
        harness.setTcpNoDelay(true);
        this.replies = new ObjectOutputStream(harness.getOutputStream());
        this.orders = new ObjectInputStream(harness.getInputStream());
    }

    /** Takes the library's name and the harness's port. */
    public static void main(String[] arguments) throws Exception {
        try (Socket harness = new Socket(InetAddress.getLoopbackAddress(), Integer.parseInt(arguments[1]))) {
            new SubjectMain(Library.valueOf(arguments[0]), harness).serve();
        } catch (EOFException hungUp) {
            System.exit(0);
        } catch (IOException harnessDied) {
            System.exit(1);
        }
    }

    private void serve() throws Exception {
        while (true) {
            if (orders.readObject() instanceof Turn.Order order) {
                usedLocalTier |= order.api().isLocal();
                Reply reply = take(order);
                awaitIdle();
                send(reply);
            } else {
                for (AutoCloseable resource : kept.values()) {
                    resource.close();
                }
                kept.clear();
                // A local tier would go on listening to the next scenario's writes.
                instances.keep(usedLocalTier ? 0 : 1);
                usedLocalTier = false;
                send(new Reply.Done(Map.of()));
            }
        }
    }

    private Reply take(Turn.Order order) {
        try {
            Turn turn = new OrderedTurn(order);
            return order.warmUp().isZero() ? new Reply.Done(order.workload().run(turn)) : warmUp(turn);
        } catch (Exception | LinkageError e) {
            LoggerFactory.getLogger(SubjectMain.class).error("{} failed", order.workload(), e);
            return new Reply.Failed(NestedExceptionUtils.getMostSpecificCause(e).toString());
        }
    }

    private static Reply warmUp(Turn turn) throws Exception {
        CompilationMXBean jit = ManagementFactory.getCompilationMXBean();
        // The first turn starts the subject and fills Redis, which is no part of its time to warm up.
        turn.order().workload().run(turn);
        long end =
                System.nanoTime() + turn.order().warmUp().minus(turn.length()).toNanos();
        int quietTurns = 0;
        while (quietTurns < 2 && System.nanoTime() < end) {
            long start = System.nanoTime();
            long compiling = jit.getTotalCompilationTime();
            turn.order().workload().run(turn);
            double share = (jit.getTotalCompilationTime() - compiling) * 1e6 / (System.nanoTime() - start);
            quietTurns = share < QUIET_JIT ? quietTurns + 1 : 0;
        }
        return new Reply.Warm(quietTurns == 2);
    }

    /** Keeps the machine until this JVM's compiler and collector are done, or the next subject would pay for them. */
    private static void awaitIdle() throws InterruptedException {
        for (int i = 0; i < 100; i++) {
            double before = Usage.jvmMicros();
            Thread.sleep(40);
            if (Usage.jvmMicros() - before <= 10_000) {
                return;
            }
        }
    }

    private void send(Reply reply) throws IOException {
        replies.writeObject(reply);
        replies.flush();
    }

    private final class OrderedTurn implements Turn {
        private final Order order;

        OrderedTurn(Order order) {
            this.order = order;
        }

        @Override
        public Order order() {
            return order;
        }

        @Override
        public Table table() {
            return table;
        }

        @Override
        public Subject subject(int instance) {
            return instances.subject(order.deployment(), instance);
        }

        @Override
        public <T extends AutoCloseable> T forScenario(Class<T> type, Callable<T> start) throws Exception {
            if (!kept.containsKey(order.api())) {
                kept.put(order.api(), start.call());
            }
            return type.cast(kept.get(order.api()));
        }

        @Override
        public Cache cache(int instance, Shape shape) {
            return instances.cache(order.deployment(), instance, order.api(), shape);
        }

        @Override
        public String prefix(Shape shape) {
            return library.prefix(order.api(), shape);
        }

        @Override
        public void setFrozen(boolean frozen) throws IOException {
            send(new Reply.Freeze(frozen));
            orders.readByte();
        }
    }
}
