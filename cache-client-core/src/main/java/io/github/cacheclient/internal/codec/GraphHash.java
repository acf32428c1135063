package io.github.cacheclient.internal.codec;

import java.util.ArrayList;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Hashes a graph of objects, which may be deep or have cycles. Each object is taken apart once, and the result does not
 * depend on the order in which an unordered container iterates.
 *
 * <p>Objects are hashed from the farthest to the root. A reference that leads no farther from the root stands for the
 * hash that its target had in the previous round, and rounds go on until they tell no more objects apart.
 */
final class GraphHash {

    /** What an object is made of. */
    record Parts(Collection<?> values, boolean ordered) {}

    /** A part whose hash is known. */
    record Hashed(long hash) {}

    private static final class Node {
        final Parts parts;
        final int distance;

        /** Each is a {@link Node} or a {@link Hashed}. */
        final List<Object> children = new ArrayList<>();

        long hash;
        long previousHash;

        Node(Parts parts, int distance) {
            this.parts = parts;
            this.distance = distance;
        }
    }

    private final Function<@Nullable Object, Object> describe;
    private final IdentityHashMap<@Nullable Object, Node> met = new IdentityHashMap<>(4);

    /** The nodes, nearest to the root first. */
    private final List<Node> nodes = new ArrayList<>();

    private boolean leadsBack;

    private GraphHash(Function<@Nullable Object, Object> describe) {
        this.describe = describe;
    }

    /** The function returns an object's {@link Parts}, or a {@link Hashed}. */
    static long of(Parts root, Function<@Nullable Object, Object> describe) {
        GraphHash graph = new GraphHash(describe);
        graph.explore(root);
        graph.hashAll();
        long toldApart = 0;
        while (graph.leadsBack && graph.distinctHashes() > toldApart) {
            toldApart = graph.distinctHashes();
            graph.hashAll();
        }
        return graph.nodes.get(0).hash;
    }

    private void explore(Parts root) {
        nodes.add(new Node(root, 0));
        int partsLeft = HeapLimit.MAX_VALUES;
        for (int i = 0; i < nodes.size(); i++) {
            Node node = nodes.get(i);
            for (Object part : node.parts.values()) {
                if (--partsLeft < 0) {
                    throw new UnstorableValue(
                            "holds a constant with millions of values in it. Mark the constant's large fields transient");
                }
                node.children.add(childOf(node, part));
            }
        }
    }

    private Object childOf(Node parent, @Nullable Object part) {
        Node child = met.get(part);
        if (child != null) {
            leadsBack |= child.distance <= parent.distance;
            return child;
        }
        Object described = part instanceof Parts || part instanceof Hashed ? part : describe.apply(part);
        if (!(described instanceof Parts parts)) {
            return described;
        }
        child = new Node(parts, parent.distance + 1);
        met.put(part, child);
        nodes.add(child);
        return child;
    }

    private void hashAll() {
        nodes.forEach(node -> node.previousHash = node.hash);
        for (int i = nodes.size() - 1; i >= 0; i--) {
            Node node = nodes.get(i);
            long hash = 0;
            for (Object child : node.children) {
                long part = hashOf(child, node);
                hash = node.parts.ordered() ? Shape.mix(hash, part) : hash + Shape.mix(0, part);
            }
            node.hash = hash;
        }
    }

    private static long hashOf(Object child, Node parent) {
        if (child instanceof Node node) {
            return node.distance > parent.distance ? node.hash : Shape.mix(node.distance, node.previousHash);
        }
        return ((Hashed) child).hash();
    }

    private long distinctHashes() {
        return nodes.stream().mapToLong(node -> node.hash).distinct().count();
    }
}
