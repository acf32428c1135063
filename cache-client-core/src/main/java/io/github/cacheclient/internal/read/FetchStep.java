package io.github.cacheclient.internal.read;

import io.github.cacheclient.RegionSettings;
import io.github.cacheclient.RegionStats.Count;
import io.github.cacheclient.internal.filter.BloomFilter;
import io.github.cacheclient.internal.format.LargeValues;
import io.github.cacheclient.internal.format.Stored;
import io.github.cacheclient.internal.lease.Tokens;
import io.github.cacheclient.internal.local.LocalTier;
import io.github.cacheclient.internal.read.KeyRead.Step;
import io.github.cacheclient.internal.redis.Key;
import io.github.cacheclient.internal.redis.RedisFailure;
import io.github.cacheclient.internal.redis.Replies;
import io.github.cacheclient.internal.redis.Request;
import io.github.cacheclient.internal.redis.node.PendingReply;
import io.github.cacheclient.internal.redis.node.Redis;
import io.github.cacheclient.internal.region.Backoff;
import io.github.cacheclient.internal.region.Keyspace;
import io.github.cacheclient.internal.write.EntryEncoder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Answers what can be answered without a load: from the local tier, from Redis, and by the filter. */
public final class FetchStep {
    private static final Logger log = LoggerFactory.getLogger(FetchStep.class);

    private final Redis redis;
    private final EntryEncoder contents;
    private final Rebuilds rebuilds;
    private final LargeValues largeValues = new LargeValues();
    private final Backoff undecodableLog = new Backoff(0, 0, 0);

    public FetchStep(Redis redis, EntryEncoder contents, Rebuilds rebuilds) {
        this.redis = redis;
        this.contents = contents;
        this.rebuilds = rebuilds;
        redis.threads.every(Duration.ofSeconds(10), largeValues::cleanUp);
    }

    /** The source of the caller's copy, if the local tier has the id. */
    static <ID, V> @Nullable Supplier<@Nullable V> fromLocalTier(Read<ID, V> query, ID id) {
        Keyspace region = query.region;
        LocalTier local = region.state.local;
        if (local == null || query.warmUp || (query.transaction != null && query.hasWritten(region.key(id)))) {
            return null;
        }
        Object name = local.nameOfId(id);
        Supplier<@Nullable V> copies = local.get(name != null ? name : local.nameOf(region.key(id)), query.type);
        if (copies != null) {
            countHit(query, Count.LOCAL_HITS, LocalTier.isAbsence(copies));
        }
        return copies;
    }

    /** The first look in Redis, which is the one that counts hits and misses. Says whether it answered all. */
    <ID, V> boolean first(Read<ID, V> query, List<KeyRead<ID, V>> wants) {
        if (query.transaction != null) {
            wants.forEach(want -> want.alone = query.hasWritten(want.key));
        }
        fromRedis(query, wants, true);
        boolean answered = true;
        for (KeyRead<ID, V> want : wants) {
            if (want.step == Step.DONE) {
                countHit(query, Count.HITS, want.value == null);
            } else if (!query.warmUp) {
                query.region.count(Count.MISSES);
            }
            answered &= want.step == Step.DONE;
        }
        BloomFilter filter = query.region.state.filter;
        if (!answered && filter != null && !query.warmUp) {
            reject(query, wants, filter);
        }
        return answered;
    }

    private static void countHit(Read<?, ?> query, Count tier, boolean absence) {
        if (!query.warmUp) {
            query.region.count(tier);
            if (absence) {
                query.region.count(Count.ABSENCES);
            }
        }
    }

    /** A later look, after a lost race or a wait. */
    <ID, V> void again(Read<ID, V> query, List<KeyRead<ID, V>> wants) {
        fromRedis(query, wants, false);
    }

    private <ID, V> void fromRedis(Read<ID, V> query, List<KeyRead<ID, V>> wants, boolean first) {
        LocalTier local = first && !query.warmUp ? query.region.state.local : null;
        boolean sideKeys = contents.interop && !first;
        List<Request> requests = new ArrayList<>(wants.size());
        for (KeyRead<ID, V> want : wants) {
            if (want.alone || want.offline) {
                continue;
            }
            // A key that is empty to MGET, yet cannot be leased, is of another type. Only GET says so.
            boolean suspect = !first && want.seen == null;
            requests.add(
                    suspect
                            ? Request.of("GET", want.key)
                            : Request.get(want.key, query.region.valueBytes(wants.size())));
            want.placeholder = local == null ? null : local.reserve(want.key, query.type, redis.trackingOf(want.key));
            if (want.placeholder != null) {
                requests.add(Request.of("PTTL", want.key));
            } else if (sideKeys) {
                requests.add(Request.get(contents.guardOf(want.key), 0));
            }
        }
        long since = System.nanoTime();
        Iterator<PendingReply> replies = redis.sendAll(requests).iterator();
        List<KeyRead<ID, V>> stale = new ArrayList<>();
        for (KeyRead<ID, V> want : wants) {
            if (want.alone || want.offline) {
                continue;
            }
            PendingReply get = replies.next();
            PendingReply extra = want.placeholder != null || sideKeys ? replies.next() : null;
            try {
                if (interpret(query, want, get, extra, since)) {
                    stale.add(want);
                }
            } catch (RedisFailure e) {
                want.offline = true;
            } finally {
                if (local != null && want.placeholder != null) {
                    local.cancel(want.key, want.placeholder);
                }
            }
        }
        if (!stale.isEmpty()) {
            query.region.state.add(Count.STALE_SERVES, first && !query.warmUp ? stale.size() : 0);
            rebuilds.start(query, stale);
        }
    }

    /**
     * Answers the want if the reply allows, and says whether with an expired value.
     *
     * @param extra the key's PTTL if the want has a placeholder, else its side key's content, if that was asked
     */
    private <ID, V> boolean interpret(
            Read<ID, V> query, KeyRead<ID, V> want, PendingReply get, @Nullable PendingReply extra, long since) {
        byte[] content = (byte[]) redis.await(get);
        want.seen = content;
        want.guard = want.key;
        if (content == null && extra != null && want.placeholder == null) {
            want.guard = contents.guardOf(want.key);
            want.seen = (byte[]) redis.await(extra);
        }
        Stored<V> stored = content == null || Tokens.isToken(content) ? null : decode(query, want.key, content);
        if (content == null || stored == null) {
            return false;
        }
        long overdue = stored.expireAt() == Stored.NEVER ? -1 : System.currentTimeMillis() - stored.expireAt();
        if (overdue >= 0) {
            boolean servable =
                    query.expiresLogically() && query.loader != null && within(overdue, query.region.settings);
            if (servable) {
                want.answer(stored.value());
            }
            return servable;
        }
        LocalTier local = query.region.state.local;
        if (local != null && want.placeholder != null && extra != null && !get.redirected()) {
            long ttl = Replies.number(redis.await(extra));
            want.answer(local.fill(want.key, want.placeholder, query.type, stored, content.length, ttl, since));
        } else {
            want.answer(stored.value());
        }
        return false;
    }

    private static boolean within(long overdueMillis, RegionSettings settings) {
        return Duration.ofMillis(overdueMillis).compareTo(settings.maxStale()) < 0;
    }

    private <V> @Nullable Stored<V> decode(Read<?, V> query, Key key, byte[] content) {
        query.region.sawValue(content.length);
        try {
            return largeValues.read(key, query.type, content, query.expiresLogically());
        } catch (RuntimeException e) {
            query.region.count(Count.UNDECODABLE);
            if (undecodableLog.claim(1_000)) {
                // Only the class: a decoder's message quotes the value.
                log.warn(
                        "Key {} does not decode ({}), so it is loaded afresh. This is logged once a second at most.",
                        key,
                        e.getClass().getName());
            }
            return null;
        }
    }

    private <ID, V> void reject(Read<ID, V> query, List<KeyRead<ID, V>> wants, BloomFilter filter) {
        List<KeyRead<ID, V>> asked = wants.stream()
                .filter(want -> want.step != Step.DONE && !want.alone && !want.offline)
                .toList();
        Key filterKey = filter.key();
        long since = System.nanoTime();
        List<PendingReply> verdicts = redis.sendAll(asked.stream()
                .map(want -> filter.check(query.region.idText(want.key)))
                .toList());
        for (int i = 0; i < asked.size(); i++) {
            try {
                if (filter.saysAbsent(redis.await(verdicts.get(i)))) {
                    asked.get(i).answer(null);
                    query.region.count(Count.FILTER_REJECTIONS);
                }
            } catch (RedisFailure e) {
                asked.get(i).offline = e.outcomeUnknown();
            }
        }
    }
}
