package io.github.cacheclient.internal.codec.binary;

import io.github.cacheclient.internal.codec.GraphCheck;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import org.apache.fory.Fory;
import org.apache.fory.collection.MultiKeyWeakMap;
import org.apache.fory.logging.LoggerFactory;
import org.apache.fory.memory.MemoryBuffer;
import org.apache.fory.resolver.ClassResolver;

/**
 * Lends instances of Fory, which are not thread-safe, and makes them as they are needed. They are not tied to threads,
 * since there may be any number of virtual ones. Fory's settings here are part of the stored format.
 */
final class ForyPool {
    /** A thread that is descheduled keeps its instance, so there are more of them than processors. */
    private static final int MAX_INSTANCES =
            Math.max(16, 2 * Runtime.getRuntime().availableProcessors());
    /** The heap that one entry's objects may claim, by Fory's estimate. */
    private static final long MAX_GRAPH_BYTES = 8L * GraphCheck.MAX_BYTES;

    private final ClassLoader loader;
    private final KnownTypes known;
    private final Semaphore free = new Semaphore(MAX_INSTANCES);
    private final Deque<Instance> idle = new ConcurrentLinkedDeque<>();

    ForyPool(ClassLoader loader, KnownTypes known) {
        this.loader = loader;
        this.known = known;
    }

    byte[] write(Object value) {
        return borrow(true, instance -> instance.fory.serialize(value));
    }

    Object read(byte[] content, int offset) {
        return borrow(
                false, instance -> instance.read(MemoryBuffer.fromByteArray(content, offset, content.length - offset)));
    }

    private <T> T borrow(boolean writing, Function<Instance, T> job) {
        // Holders only compute, so the wait is short.
        free.acquireUninterruptibly();
        Instance instance = idle.pollFirst();
        try {
            instance = instance != null ? instance : new Instance();
            instance.writing = writing;
            return job.apply(instance);
        } finally {
            if (instance != null) {
                idle.addFirst(instance);
            }
            free.release();
        }
    }

    /**
     * Fory starts one thread, once, to prune a small cache of getters. It would outlive every client and keep the
     * application's class loader, so it is started here, in a group of its own, where an interrupt can end it.
     */
    private static void endCleanerThread() {
        ThreadGroup group = new ThreadGroup("cache-client-fory");
        CompletableFuture.runAsync(
                        () -> new MultiKeyWeakMap<>().get(new Object[] {group}),
                        task -> new Thread(group, task).start())
                .join();
        group.interrupt();
    }

    private final class Instance {
        static {
            // Fory logs to standard output, and may quote values.
            LoggerFactory.disableLogging();
            endCleanerThread();
        }

        final Fory fory;
        final KeysInCycles keys = new KeysInCycles();
        boolean writing;

        Instance() {
            fory = Fory.builder()
                    .withXlang(false)
                    .withCompatible(false)
                    .withRefTracking(true)
                    .withStringCompressed(true)
                    .serializeEnumByName(true)
                    .registerGuavaTypes(false)
                    .withMaxDepth(4 * GraphCheck.MAX_DEPTH)
                    .withMaxGraphMemoryBytes(MAX_GRAPH_BYTES)
                    .withClassLoader(loader)
                    .requireClassRegistration(false)
                    .withTypeChecker((resolver, name) -> allows(name))
                    .build();
            OwnSerializers.install((ClassResolver) fory.getTypeResolver());
            keys.install((ClassResolver) fory.getTypeResolver());
        }

        Object read(MemoryBuffer bytes) {
            try {
                Object value = fory.deserialize(bytes);
                keys.repair();
                return value;
            } finally {
                keys.forget();
            }
        }

        private boolean allows(String name) {
            if (writing) {
                known.learnName(name);
            }
            return known.allows(name);
        }
    }
}
