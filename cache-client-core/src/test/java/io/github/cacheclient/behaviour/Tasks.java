package io.github.cacheclient.behaviour;

import io.github.cacheclient.RebuildExecutor;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** A rebuild executor whose tasks wait until the test runs them. */
final class Tasks implements RebuildExecutor {
    final Queue<Runnable> waiting = new ConcurrentLinkedQueue<>();

    @Override
    public void execute(Runnable rebuild) {
        waiting.add(rebuild);
    }

    /** Runs them on this thread, and says how many there were. */
    int runAll() {
        int count = 0;
        for (Runnable task = waiting.poll(); task != null; task = waiting.poll()) {
            task.run();
            count++;
        }
        return count;
    }
}
