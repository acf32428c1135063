package io.github.cacheclient.internal.client;

import io.github.cacheclient.CacheClientException;
import io.github.cacheclient.CacheOverloadException;
import io.github.cacheclient.extension.KeyTools;
import io.github.cacheclient.internal.format.Outline;
import io.github.cacheclient.internal.lease.Tokens;
import io.github.cacheclient.internal.redis.Key;
import io.github.cacheclient.internal.redis.RedisFailure;
import io.github.cacheclient.internal.redis.Replies;
import io.github.cacheclient.internal.redis.Request;
import io.github.cacheclient.internal.region.Arguments;
import io.github.cacheclient.internal.region.Keyspace;
import io.github.cacheclient.internal.tag.Tag;
import io.github.cacheclient.internal.tag.TaggedEntry;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** An operator's calls. */
final class DefaultKeyTools implements KeyTools {
    private final ClientAssembly client;

    DefaultKeyTools(ClientAssembly client) {
        this.client = client;
    }

    @Override
    public KeyReport describe(String key) {
        client.requireOpen();
        Key whole = Arguments.key(client.keys, Arguments.keyText("key", key));
        try {
            byte[] content = get(whole);
            if (content == null && client.entries.interop) {
                whole = client.entries.tokenKey(whole);
                content = get(whole);
            }
            if (content == null) {
                return new KeyReport(State.MISSING, null, 0, null, Map.of());
            }
            long ttl = Replies.number(client.redis.call(Request.of("PTTL", whole)));
            return describe(whole, content, ttl < 0 ? null : Duration.ofMillis(ttl));
        } catch (CacheClientException wrongType) {
            throw notAString(key, wrongType);
        } catch (RedisFailure e) {
            throw new CacheClientException("Key " + whole + " cannot be described: " + e.getMessage(), null);
        }
    }

    private KeyReport describe(Key key, byte[] content, @Nullable Duration ttl) {
        if (Tokens.isToken(content)) {
            State state = Tokens.isIntent(content)
                    ? State.COMMITTING
                    : Tokens.isLease(content) ? State.LOADING : State.MARKED;
            return new KeyReport(state, ttl, content.length, null, Map.of());
        }
        TaggedEntry entry = TaggedEntry.read(content);
        Map<String, Boolean> tags = new TreeMap<>();
        entry.versions.forEach((name, version) -> {
            Tag tag = Tag.named(client.keys, name);
            tags.put(name, version.equals(client.tagVersions.versionOf(tag, get(tag.key()))));
        });
        Outline outline = Outline.of(entry.untagged);
        State state = tags.containsValue(false)
                ? State.EVICTED
                : outline.absent()
                        ? State.ABSENT
                        : outline.expireAt() <= client.redis.clockMillis(key) ? State.EXPIRED : State.VALUE;
        return new KeyReport(
                state, ttl, content.length, outline.absent() ? null : outline.binary() ? "binary" : "json", tags);
    }

    private byte @Nullable [] get(Key key) {
        return (byte[]) client.redis.call(Request.of("GET", key));
    }

    @Override
    public void evictKey(String key) {
        Keyspace owner = Objects.requireNonNullElse(
                client.regions.configuredOwner(Arguments.keyText("key", key)), client.regions.wholeKeys());
        String scope = owner.scopeIn(key);
        String id = key.substring(owner.prefix.length() + scope.length());
        try {
            client.redis.await(client.writes().evict(owner, scope, List.of(id), null));
        } catch (CacheOverloadException queueIsFull) {
            throw queueIsFull;
        } catch (CacheClientException wrongType) {
            throw notAString(key, wrongType);
        }
    }

    private IllegalArgumentException notAString(String key, CacheClientException cause) {
        return new IllegalArgumentException(
                "Key " + client.keys.of(key) + " is not a string, so it is no cache entry", cause);
    }

    @Override
    public void evictTag(String tag, @Nullable String tenant) {
        if ((tenant == null) != (client.config.keyScope() == null)) {
            throw new IllegalArgumentException(
                    tenant == null
                            ? "tenant is missing: this client has a KeyScope, so name one"
                            : "tenant is given, but this client has no KeyScope");
        }
        client.redis.await(client.evictTag(tag, tenant == null ? "" : Keyspace.scopeOf(tenant), null));
    }

    @Override
    public long clearRegion(String name) {
        long removed = 0;
        for (Keyspace keyspace : client.regions.keyspacesOf(name)) {
            removed += Objects.requireNonNull(
                    client.redis.await(client.writes().clear(keyspace, "", null, Runnable::run)));
        }
        return removed;
    }

    @Override
    public void startSampling() {
        client.regions.samples.start();
    }

    @Override
    public Map<String, Long> hottest(int limit) {
        return client.regions.samples.hottest(limit);
    }

    @Override
    public Map<String, Long> largest(int limit) {
        return client.regions.samples.largest(limit);
    }
}
