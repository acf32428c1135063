package io.github.cacheclient.internal.read;

import io.github.cacheclient.internal.read.KeyRead.Step;
import io.github.cacheclient.internal.tx.Transactions;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The one read path. Every door brings its ids here, and they go round until each is answered: fetch, claim what is
 * missing, load what was claimed, wait for what others claimed.
 *
 * <p><b>Fresh after evict.</b> A loaded value is stored only by compare-and-set on a fence that was in the key before
 * the load began, so a DEL from anywhere voids it. A load is shared only with callers who saw its token in Redis during
 * their own call. Sharing by key would hand a load from before an eviction to a caller from after it.
 *
 * <p><b>One load.</b> The fence is normally a lease, taken with SET NX and renewed while the loader runs.
 *
 * <p><b>No deadlock.</b> A call loads all that it has claimed before it waits for anything, and holds neither lease nor
 * permit while it waits. So it waits only for loaders that are running. Loaders that call each other in a cycle end at
 * the load timeout.
 *
 * <p><b>Without Redis.</b> An id that Redis fails once goes on offline: its load is shared by key within this JVM, under
 * the same cap, and the call does not wait for Redis again.
 */
public final class ReadPath {
    private final FetchStep fetches;
    private final ClaimStep claims;
    private final LoadStep loads;
    private final WaitStep waits;
    private final Transactions transactions;

    public ReadPath(FetchStep fetches, ClaimStep claims, LoadStep loads, WaitStep waits, Transactions transactions) {
        this.fetches = fetches;
        this.claims = claims;
        this.loads = loads;
        this.waits = waits;
        this.transactions = transactions;
    }

    /** Answers each want, or throws. A lookup's misses are left claimed, for its caller to load. */
    public <ID, V> void read(Read<ID, V> query, List<KeyRead<ID, V>> wants) {
        query.transaction = transactions.current();
        List<KeyRead<ID, V>> remote = new ArrayList<>(wants.size());
        for (KeyRead<ID, V> want : wants) {
            Supplier<@Nullable V> copies = FetchStep.fromLocalTier(query, want.id);
            if (copies == null) {
                remote.add(want);
            } else {
                want.answer(copies.get());
            }
        }
        readRemote(query, remote);
    }

    /** As {@link #read} for one id. A local hit makes no key, which would cost as much as the rest of it. */
    public <ID, V> @Nullable V readOne(Read<ID, V> query, ID id) {
        query.transaction = transactions.current();
        Supplier<@Nullable V> copies = FetchStep.fromLocalTier(query, id);
        if (copies != null) {
            return copies.get();
        }
        KeyRead<ID, V> want = new KeyRead<>(id, query.region.key(id));
        readRemote(query, List.of(want));
        return want.value;
    }

    private <ID, V> void readRemote(Read<ID, V> query, List<KeyRead<ID, V>> wants) {
        if (!fetches.first(query, wants)) {
            resolve(query, wants);
        }
    }

    private <ID, V> void resolve(Read<ID, V> query, List<KeyRead<ID, V>> wants) {
        List<KeyRead<ID, V>> open = where(wants, want -> want.step != Step.DONE);
        try {
            while (true) {
                claims.claim(query, open);
                if (query.loader != null) {
                    loads.load(query, where(open, want -> want.step == Step.LOAD));
                }
                waits.await(query, open);
                open = where(open, want -> want.step == Step.FETCH);
                if (open.isEmpty()) {
                    return;
                }
                if (query.nanosLeft() <= 0 && !query.holdsPermit()) {
                    throw query.overloaded("a value of " + open.get(0).key);
                }
                fetches.again(query, open);
                open = where(open, want -> want.step != Step.DONE);
            }
        } catch (Throwable failure) {
            loads.giveUp(where(wants, want -> want.step == Step.LOAD));
            throw failure;
        } finally {
            query.releasePermit();
        }
    }

    private static <T> List<T> where(List<T> wants, Predicate<T> test) {
        List<T> kept = new ArrayList<>(wants.size());
        for (T want : wants) {
            if (test.test(want)) {
                kept.add(want);
            }
        }
        return kept;
    }
}
