package io.github.cacheclient.internal.read;

import io.github.cacheclient.RegionStats.Count;
import io.github.cacheclient.internal.local.LocalTier;
import io.github.cacheclient.internal.region.Keyspace;
import io.github.cacheclient.internal.region.Policy;
import io.github.cacheclient.internal.region.Region;
import io.github.cacheclient.internal.tag.Tag;
import io.github.cacheclient.internal.tx.TransactionBuffer;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Answers from the local tier. A single read asks here first, since a {@link Read} costs more than a local hit. */
public final class LocalHits {
    private LocalHits() {}

    /** Returns the source of the caller's own copy, and counts the hit; null if the tier does not have the id. */
    public static <V> @Nullable Supplier<@Nullable V> find(
            Policy<V> policy,
            String scope,
            @Nullable Object id,
            List<Tag> tags,
            @Nullable TransactionBuffer transaction) {
        Keyspace keyspace = policy.keyspace();
        Region region = keyspace.region;
        LocalTier local = region.local;
        if (local == null || (transaction != null && transaction.hasWritten(keyspace.key(scope, id)))) {
            return null;
        }
        // Making the key would cost as much as the rest of the hit.
        Object name = keyspace.idNamesKey ? local.nameOfId(id) : null;
        Supplier<@Nullable V> copies = local.get(
                name != null ? name : local.nameOf(keyspace.key(scope, id)),
                policy.format(),
                tags,
                transaction == null ? null : transaction::hasWritten);
        if (copies != null) {
            region.increment(Count.LOCAL_HITS);
            if (region.samples.wantsRead()) {
                region.samples.read(keyspace.key(scope, id));
            }
            if (LocalTier.isAbsence(copies)) {
                region.increment(Count.ABSENCES);
            }
        }
        return copies;
    }
}
