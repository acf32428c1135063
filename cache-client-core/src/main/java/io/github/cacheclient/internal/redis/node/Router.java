package io.github.cacheclient.internal.redis.node;

import io.github.cacheclient.CacheClientException;
import io.github.cacheclient.internal.redis.Key;
import io.github.cacheclient.internal.redis.RedisFailure;
import io.github.cacheclient.internal.redis.Request;
import io.github.cacheclient.internal.redis.driver.Address;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Knows which master owns each key, and follows failovers and Cluster redirections. */
final class Router {
    private static final Logger log = LoggerFactory.getLogger(Redis.class);
    private static final int MAX_REDIRECTIONS = 16;
    private static final Duration RETRY_PAUSE = Duration.ofMillis(20);
    private static final long URGENT_POLL_NANOS = Duration.ofMillis(200).toNanos();
    private static final long KEEP_REDIRECTED_NANOS = Duration.ofSeconds(5).toNanos();
    private static final String NO_MASTER = "no master is known for the key";

    private final NodeContext context;
    private final Map<Address, Node> nodes = new ConcurrentHashMap<>();
    private final AtomicBoolean polling = new AtomicBoolean();
    private final LoggedCondition lost = new LoggedCondition(
            "The Redis master cannot be found",
            "Reads go to their loaders, under the load cap, and evictions are queued.",
            "The Redis master has been found.");

    /** The owner of each Cluster slot; outside a Cluster, one entry. Empty until the first answer. */
    private volatile @Nullable Node[] owners = new Node[0];

    private volatile List<@Nullable Address> masters = List.of();
    private volatile boolean moved;
    private volatile long lastPoll = System.nanoTime() - Long.MAX_VALUE / 2;
    private boolean closed;

    /** Set while the routes are being changed, so that the next poll finishes a change which an error cut short. */
    private boolean rerouting;

    Router(NodeContext context) {
        this.context = context;
    }

    @Nullable
    Node route(@Nullable Key key) {
        @Nullable Node[] table = owners;
        return table.length == 0 || key == null ? null : table[table.length == 1 ? 0 : key.slot()];
    }

    /** Queues a request on its key's master, and returns that for flushing; null if it has failed already. */
    @Nullable
    Node submit(PendingReply pending) {
        Node node = route(pending.request.key);
        if (node == null) {
            pending.completeExceptionally(RedisFailure.unsent(NO_MASTER));
        } else {
            node.submit(pending);
        }
        return node;
    }

    void send(PendingReply pending) {
        Node node = submit(pending);
        if (node != null) {
            node.pipeline.flush();
        }
    }

    void flush() {
        nodes.values().forEach(node -> node.pipeline.flush());
    }

    private void onFailure(Address from, PendingReply pending, RedisFailure failure) {
        boolean mayRetry = isCluster() && pending.redirections < MAX_REDIRECTIONS;
        String[] words = failure.reason().split(" ", -1);
        if (failure.is("WRONGTYPE")) {
            pending.completeExceptionally(new CacheClientException(
                    "Key " + pending.request.key
                            + " holds another Redis type than a string, so it is somebody's data and"
                            + " was left alone: choose another key prefix",
                    null));
        } else if (mayRetry && (failure.is("MOVED") || failure.is("ASK")) && words.length == 3) {
            int colon = words[2].lastIndexOf(':');
            String host = colon == 0 ? from.host() : words[2].substring(0, colon);
            redirect(pending, new Address(host, Integer.parseInt(words[2].substring(colon + 1))), failure.is("ASK"));
        } else if (mayRetry && failure.is("TRYAGAIN")) {
            retryMigrating(pending);
        } else {
            pending.completeExceptionally(failure);
        }
    }

    private void redirect(PendingReply pending, Address to, boolean asking) {
        if (!asking) {
            moved = true;
            if (pending.heldBackBy != null && !masters.contains(to)) {
                // It may be a promoted replica, which is not read until the old master's evictions are queued.
                retryLater(pending);
                return;
            }
        }
        Node target = node(to, true);
        target.redirectedAt = System.nanoTime();
        pending.redirections++;
        pending.asking = asking;
        target.submit(pending);
        target.pipeline.flush();
    }

    /** A script of two keys is refused for as long as their slot migrates, and an eviction cannot wait for that. */
    @SuppressWarnings("FutureReturnValueIgnored") // The outcome goes to the pending reply.
    private void retryMigrating(PendingReply pending) {
        if (!pending.request.isDivisible()) {
            retryLater(pending);
            return;
        }
        send(pending.request.onlyFor(1))
                .thenCompose(first -> send(pending.request.onlyFor(0)))
                .whenComplete((reply, failure) -> {
                    if (failure == null) {
                        pending.complete(reply);
                    } else {
                        pending.completeExceptionally(failure);
                    }
                });
    }

    PendingReply send(Request request) {
        PendingReply pending = new PendingReply(request);
        send(pending);
        return pending;
    }

    private void retryLater(PendingReply pending) {
        pending.redirections++;
        pending.asking = false;
        context.threads().after(RETRY_PAUSE, () -> send(pending));
    }

    private Node node(Address address, boolean cluster) {
        return nodes.computeIfAbsent(
                address,
                unused -> new Node(
                        address, context, cluster, (pending, failure) -> onFailure(address, pending, failure)));
    }

    void tick(long now) {
        long interval = isMasterInDoubt()
                ? URGENT_POLL_NANOS
                : context.driver().pollInterval().toNanos();
        if (now - lastPoll > (moved ? URGENT_POLL_NANOS / 4 : interval)) {
            lastPoll = now;
            context.threads().startOnce(polling, this::poll);
        }
        nodes.values().forEach(node -> node.tick(now));
    }

    private void poll() {
        moved = false;
        List<@Nullable Address> answer;
        try {
            // Refusals count too: a master cut off from its peers refuses, and still names itself.
            answer = context.driver()
                    .masters(isMasterInDoubt() || nodes.values().stream().anyMatch(node -> node.refusals.areRecent()));
        } catch (RuntimeException e) {
            // With a master known, its own breaker tells whether anything is wrong.
            if (masters.isEmpty()) {
                lost.start(RedisFailure.of(e).reason());
            }
            return;
        }
        adopt(answer).forEach(context.driver()::forget);
        lost.end();
    }

    /** Routes by {@code answer} from now on, and returns the nodes that it retired. */
    private synchronized List<Address> adopt(List<@Nullable Address> answer) {
        List<Address> retired = new ArrayList<>();
        if (closed) {
            return retired;
        }
        Set<@Nullable Address> wanted = new HashSet<>(answer);
        for (Node node : List.copyOf(nodes.values())) {
            boolean importing =
                    !masters.contains(node.address) && System.nanoTime() - node.redirectedAt < KEEP_REDIRECTED_NANOS;
            if (node.isRetired() || (!wanted.contains(node.address) && !importing)) {
                rerouting |= masters.contains(node.address);
                // In this order, so that the successor is not read before the old master's evictions are queued.
                node.retire();
                node.recent.repeat();
                nodes.remove(node.address);
                retired.add(node.address);
                if (masters.contains(node.address)) {
                    log.info("Redis at {} is no longer a master, and caching follows its successor.", node.address);
                }
            }
        }
        if (rerouting || !answer.equals(masters)) {
            rerouting = true;
            masters = new ArrayList<>(answer);
            owners = answer.stream()
                    .map(address -> address == null ? null : node(address, answer.size() > 1))
                    .toArray(Node[]::new);
            if (context.invalidations() != null) {
                context.invalidations().invalidateAll();
            }
            rerouting = false;
        }
        return retired;
    }

    boolean isCluster() {
        return owners.length > 1;
    }

    /** The owner of each slot, as in {@link #route}. Not to be changed. */
    @Nullable
    Node[] owners() {
        return owners;
    }

    /** A slot that the master at {@code address} owns, or 0. */
    int slotOf(Address address) {
        return Math.max(0, masters.indexOf(address));
    }

    Collection<Node> nodes() {
        return nodes.values();
    }

    private boolean isMasterInDoubt() {
        return lost.holds() || nodes.values().stream().anyMatch(node -> node.isDown() || node.refusals.ofDeletes());
    }

    /** Whether reads of some keys go to their loaders without asking Redis. */
    boolean isOutage() {
        return isMasterInDoubt() || nodes.values().stream().anyMatch(node -> node.refusals.ofScripts());
    }

    /** Whether each master has been reached, or given up on for now. */
    boolean isSettled() {
        return lost.problem() != null
                || (owners.length > 0 && nodes.values().stream().allMatch(node -> node.isUp() || node.isDown()));
    }

    List<String> problems() {
        List<String> problems = new ArrayList<>();
        String notFound = lost.report();
        if (notFound != null) {
            problems.add(notFound);
        }
        nodes.values().forEach(node -> problems.addAll(node.problems()));
        return problems;
    }

    synchronized void close() {
        closed = true;
        nodes.values().forEach(Node::retire);
    }
}
