package io.github.cacheclient.internal.read;

import io.github.cacheclient.internal.lease.Fence;
import io.github.cacheclient.internal.lease.SharedLoad;
import io.github.cacheclient.internal.tag.Tag;
import io.github.cacheclient.internal.write.Entry;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a read does next for one id. Steps propose states, and only {@link Read} gives them to an id. */
sealed interface KeyState {
    /** The step that takes an id out of this state; null once it is answered. */
    @Nullable
    Step step();

    /**
     * The steps, most urgent first. A read claims all that it can for one loader call, and finishes what others may
     * wait for before it waits for anybody itself.
     */
    enum Step {
        STORE,
        FILTER,
        VERSION,
        CLAIM,
        LOAD,
        FETCH,
        QUEUE,
        JOIN,
        WATCH
    }

    /**
     * Look in Redis.
     *
     * @param entrysTags tags that the entry was seen to have besides the reader's, whose versions are needed too
     */
    record Fetch(Look look, int waitsInVain, List<Tag> entrysTags) implements KeyState {
        static final Fetch FIRST = new Fetch(Look.FIRST, 0);

        Fetch(Look look, int waitsInVain) {
            this(look, waitsInVain, List.of());
        }

        enum Look {
            /** The look that counts as a hit or a miss. */
            FIRST,

            /** A look after a wait. */
            AGAIN,

            /** A look at a key that seemed empty, yet could not be claimed. Only GET tells if it has another type. */
            BY_GET,

            /** A look after a wait for a commit. The filter has not been asked yet. */
            AFTER_INTENT,

            /** A look after a failed load, for an expired value to serve instead. It may have been evicted meanwhile. */
            AFTER_FAILURE
        }

        /** Returns the state after a wait that has brought no value. */
        static KeyState after(Miss miss, int waitsInVain) {
            return miss.isFromRedis()
                    ? new Fetch(
                            miss.kind() == Miss.Kind.INTENT ? Look.AFTER_INTENT : Look.AGAIN,
                            miss.waitsInVain() + waitsInVain)
                    : new Claim(miss);
        }

        @Override
        public Step step() {
            return Step.FETCH;
        }
    }

    /** Ask the Bloom filter whether the id has a row. */
    record Filter(Miss miss) implements KeyState {
        @Override
        public Step step() {
            return Step.FILTER;
        }
    }

    /** Decide who loads it, once each of its tags has a version. */
    record Claim(Miss miss) implements KeyState {
        @Override
        public Step step() {
            return miss.stamp().unversioned().isEmpty() ? Step.CLAIM : Step.VERSION;
        }
    }

    /**
     * Call the loader.
     *
     * @param fence null if the value is not to be stored
     * @param shared null if nobody else gets the value
     */
    record Load(Miss miss, @Nullable Fence fence, @Nullable SharedLoad shared) implements KeyState {
        static Load alone(Miss miss) {
            return new Load(miss, null, null);
        }

        @Override
        public Step step() {
            return Step.LOAD;
        }
    }

    /** Write the loaded value back, and hand it to those who share the load. */
    record Store(
            @Nullable Object value,
            Entry entry,
            @Nullable Fence fence,
            @Nullable SharedLoad shared) implements KeyState {
        @Override
        public Step step() {
            return Step.STORE;
        }
    }

    /** Wait for a load permit. */
    record Queue(Miss miss) implements KeyState {
        @Override
        public Step step() {
            return Step.QUEUE;
        }
    }

    /** Wait for another caller's load in this JVM. */
    record Join(Miss miss, SharedLoad load) implements KeyState {
        @Override
        public Step step() {
            return Step.JOIN;
        }
    }

    /** Wait for another instance's lease, or a write intent, to leave Redis. */
    record Watch(Miss miss, Fence lease) implements KeyState {
        @Override
        public Step step() {
            return Step.WATCH;
        }
    }

    /** The id is answered. */
    record Done(@Nullable Object value, Outcome outcome) implements KeyState {
        static final Done SKIPPED = new Done(null, Outcome.SKIPPED);
        static final Done UNREACHABLE = new Done(null, Outcome.REDIS_FAILED);

        static Done found(@Nullable Object value) {
            return new Done(value, Outcome.FOUND);
        }

        @Override
        public @Nullable Step step() {
            return null;
        }
    }

    /** How an id came by its answer. */
    enum Outcome {
        /** The cache, the filter or another caller's load had it. */
        FOUND,

        /** It was not cached, and this read was not to load it. */
        SKIPPED,

        /** This read loaded it, and Redis took the value. A caller may have left that to the {@link WriteBacks}. */
        STORED,

        /** This read loaded it, but its fence had gone or it had none. */
        NOT_STORED,

        /** Redis refused, or did not answer. */
        REDIS_FAILED
    }
}
