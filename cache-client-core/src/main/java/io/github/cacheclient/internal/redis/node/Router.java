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

    private final NodeContext site;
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

    Router(NodeContext site) {
        this.site = site;
    }

    @Nullable
    Node route(@Nullable Key key) {
        @Nullable Node[] table = owners;
        return table.length == 0 || key == null ? null : table[table.length == 1 ? 0 : key.slot()];
    }

    /** Queues a request on its key's master, and returns that for flushing; null if it has failed already. */
    @Nullable
    Node submit(PendingReply op) {
        Node node = route(op.request.key);
        if (node == null) {
            op.completeExceptionally(RedisFailure.unsent(NO_MASTER));
        } else {
            node.submit(op);
        }
        return node;
    }

    void send(PendingReply op) {
        Node node = submit(op);
        if (node != null) {
            node.pipeline.flush();
        }
    }

    void flush() {
        nodes.values().forEach(node -> node.pipeline.flush());
    }

    private void onFailure(Address from, PendingReply op, RedisFailure failure) {
        boolean mayRetry = isCluster() && op.redirections < MAX_REDIRECTIONS;
        String[] words = failure.reason().split(" ", -1);
        if (failure.is("WRONGTYPE")) {
            op.completeExceptionally(new CacheClientException(
                    "Key " + op.request.key + " holds another Redis type than a string, so it is somebody's data and"
                            + " was left alone: choose another key prefix",
                    null));
        } else if (mayRetry && (failure.is("MOVED") || failure.is("ASK")) && words.length == 3) {
            int colon = words[2].lastIndexOf(':');
            String host = colon == 0 ? from.host() : words[2].substring(0, colon);
            redirect(op, new Address(host, Integer.parseInt(words[2].substring(colon + 1))), failure.is("ASK"));
        } else if (mayRetry && failure.is("TRYAGAIN")) {
            retryMigrating(op);
        } else {
            op.completeExceptionally(failure);
        }
    }

    private void redirect(PendingReply op, Address to, boolean asking) {
        if (!asking) {
            moved = true;
            if (op.gate != null && !masters.contains(to)) {
                // It may be a promoted replica, which is not read until the old master's evictions are queued.
                retryLater(op);
                return;
            }
        }
        Node target = node(to, true);
        target.redirectedAt = System.nanoTime();
        op.redirections++;
        op.asking = asking;
        target.submit(op);
        target.pipeline.flush();
    }

    /** A script of two keys is refused for as long as their slot migrates, and an eviction cannot wait for that. */
    @SuppressWarnings("FutureReturnValueIgnored") // The outcome goes to op.
    private void retryMigrating(PendingReply op) {
        if (!op.request.isDivisible()) {
            retryLater(op);
            return;
        }
        sent(op.request.onlyFor(1))
                .thenCompose(first -> sent(op.request.onlyFor(0)))
                .whenComplete((reply, failure) -> {
                    if (failure == null) {
                        op.complete(reply);
                    } else {
                        op.completeExceptionally(failure);
                    }
                });
    }

    private PendingReply sent(Request request) {
        PendingReply op = new PendingReply(request);
        send(op);
        return op;
    }

    private void retryLater(PendingReply op) {
        op.redirections++;
        op.asking = false;
        site.threads().after(RETRY_PAUSE, () -> send(op));
    }

    private Node node(Address address, boolean cluster) {
        return nodes.computeIfAbsent(
                address, unused -> new Node(address, site, cluster, (op, failure) -> onFailure(address, op, failure)));
    }

    void tick(long now) {
        long interval =
                isOutage() ? URGENT_POLL_NANOS : site.driver().pollInterval().toNanos();
        if (now - lastPoll > (moved ? URGENT_POLL_NANOS / 4 : interval)) {
            lastPoll = now;
            site.threads().startOnce(polling, this::poll);
        }
        nodes.values().forEach(node -> node.tick(now));
    }

    private void poll() {
        moved = false;
        List<@Nullable Address> answer;
        try {
            // Refusals count too: a master cut off from its peers refuses, and still names itself.
            answer = site.driver().masters(!problems().isEmpty());
        } catch (RuntimeException e) {
            // With a master known, its own breaker tells whether anything is wrong.
            if (masters.isEmpty()) {
                lost.start(RedisFailure.of(e).reason());
            }
            return;
        }
        adopt(answer).forEach(site.driver()::forget);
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
            if (!wanted.contains(node.address) && !importing) {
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
        if (!answer.equals(masters)) {
            masters = new ArrayList<>(answer);
            owners = answer.stream()
                    .map(address -> address == null ? null : node(address, answer.size() > 1))
                    .toArray(Node[]::new);
            if (site.invalidations() != null) {
                site.invalidations().invalidateAll();
            }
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

    boolean isOutage() {
        return lost.problem() != null || nodes.values().stream().anyMatch(Node::isDown);
    }

    /** Whether each master has been reached, or given up on for now. */
    boolean isSettled() {
        return lost.problem() != null
                || (owners.length > 0 && nodes.values().stream().allMatch(node -> node.isUp() || node.isDown()));
    }

    List<String> problems() {
        List<String> problems = new ArrayList<>();
        String notFound = lost.problem();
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
