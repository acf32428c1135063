package io.github.cacheclient.internal.codec.binary;

import io.github.cacheclient.internal.codec.GraphCheck;
import io.github.cacheclient.internal.codec.HeapLimit;
import io.github.cacheclient.internal.codec.UnstorableValue;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import org.apache.fory.Fory;
import org.apache.fory.collection.MultiKeyWeakMap;
import org.apache.fory.context.ReadContext;
import org.apache.fory.exception.InsecureException;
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
    /** Fory charges four bytes for the reference to a value, and nothing for most values themselves. */
    static final int BYTES_PER_VALUE = 4;

    private final ClassLoader loader;
    private final KnownTypes known;
    private final Semaphore free = new Semaphore(MAX_INSTANCES);
    private final Deque<Instance> idle = new ConcurrentLinkedDeque<>();

    ForyPool(ClassLoader loader, KnownTypes known) {
        this.loader = loader;
        this.known = known;
    }

    /** Writes each of the constants as a reference to its position in the list. */
    byte[] write(Object value, List<Object> constants) {
        return borrow(true, instance -> instance.write(value, constants));
    }

    Object read(byte[] content, int offset, List<Object> constants, boolean flat) {
        return borrow(
                false,
                instance -> instance.read(
                        MemoryBuffer.fromByteArray(content, offset, content.length - offset), constants, flat));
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
        final MeteredReferences references = new MeteredReferences();
        final KeysInCycles keys = new KeysInCycles(references);
        final ReadContext in;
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
                    .withMaxGraphMemoryBytes((long) BYTES_PER_VALUE * HeapLimit.MAX_VALUES)
                    .withClassLoader(loader)
                    .requireClassRegistration(false)
                    .withTypeChecker((resolver, name) -> allows(name))
                    .build();
            OwnSerializers.install((ClassResolver) fory.getTypeResolver(), known);
            keys.install((ClassResolver) fory.getTypeResolver());
            fory.getTypeResolver().finishRegistration();
            in = references.newContext(fory.getTypeResolver());
        }

        byte[] write(Object value, List<Object> constants) {
            constants.forEach(constant ->
                    fory.getWriteContext().getRefWriter().writeRefOrNull(MemoryBuffer.newHeapBuffer(16), constant));
            return fory.serialize(value);
        }

        /** Does what {@link Fory#deserialize} does, with our own table of references. */
        Object read(MemoryBuffer bytes, List<Object> constants, boolean flat) {
            try {
                // Fory's first byte holds flags that we never set.
                bytes.readByte();
                in.prepare(bytes, null, false);
                for (Object constant : constants) {
                    in.preserveRefId();
                    in.reference(constant);
                }
                Object read = in.readRootRef();
                Object value = flat ? FlatGraph.join((Object[]) read, constants, keys) : read;
                keys.repair();
                return value;
            } catch (InsecureException e) {
                throw String.valueOf(e.getMessage()).contains("maxGraphMemoryBytes")
                        ? UnstorableValue.tooManyValues()
                        : e;
            } catch (Exception | Error e) {
                // Forged bytes can fail Fory's assertions, overflow the stack, or give a class's readObject any length.
                throw new IllegalStateException(e);
            } finally {
                in.reset();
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
