package io.github.cacheclient.internal.redis.driver;

import io.github.cacheclient.internal.redis.Request;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a request behind an earlier write to its key, though the two may take different sockets of a pool.
 *
 * <p>A write holds others back only for a short time, since its socket may be dead. So the order spares work, such as
 * a wait for a value that this JVM has just stored, and correctness must not depend on it.
 */
final class WriteOrder {
    private final Map<ByteBuffer, Write> unanswered = new ConcurrentHashMap<>();
    private final long patienceNanos;

    WriteOrder(Duration patience) {
        this.patienceNanos = patience.toNanos();
    }

    /** Gives the calls of one send their place, after those of all sends so far. */
    Turn enter(List<Connection.Call> calls) {
        Turn turn = new Turn(calls.size());
        for (int index = 0; index < calls.size(); index++) {
            turn.add(index, calls.get(index).request());
        }
        return turn;
    }

    private record Write(ByteBuffer key, Turn turn, CountDownLatch answered) {}

    /** The place of one send. */
    final class Turn {
        private final long deadline = System.nanoTime() + patienceNanos;
        private final List<Write> ahead = new ArrayList<>();
        private final Write[] writes;

        private Turn(int calls) {
            this.writes = new Write[calls];
        }

        private void add(int index, Request request) {
            if (request.command.equals(Request.GET) || request.command.equals("MGET")) {
                for (int i = 0; i < request.args.length && !unanswered.isEmpty(); i++) {
                    follow(unanswered.get(ByteBuffer.wrap(request.args[i])));
                }
            } else if (request.key != null) {
                Write write = new Write(ByteBuffer.wrap(request.key.bytes), this, new CountDownLatch(1));
                writes[index] = write;
                follow(unanswered.put(write.key, write));
            }
        }

        private void follow(@Nullable Write earlier) {
            // Sends on two threads can interleave, and only the later may wait, or each would wait for the other.
            if (earlier != null && earlier.turn.deadline - deadline <= 0 && earlier.turn != this) {
                ahead.add(earlier);
            }
        }

        /** Blocks until the earlier writes to this send's keys are answered or overdue. */
        void await() throws InterruptedException {
            for (Write write : ahead) {
                boolean unused = write.answered.await(write.turn.deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
            }
            ahead.clear();
        }

        /** Lets those go who wait for the call at {@code index}. */
        void finish(int index) {
            Write write = writes[index];
            if (write != null) {
                unanswered.remove(write.key, write);
                write.answered.countDown();
            }
        }
    }
}
