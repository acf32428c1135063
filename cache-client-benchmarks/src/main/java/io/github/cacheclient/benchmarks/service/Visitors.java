package io.github.cacheclient.benchmarks.service;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.HdrHistogram.Histogram;
import org.apache.commons.rng.sampling.distribution.DiscreteSampler;
import org.apache.commons.rng.sampling.distribution.RejectionInversionZipfSampler;
import org.springframework.util.Assert;

/**
 * The load generator: keep-alive connections on one thread, each of which asks again as soon as it is answered. A read
 * asks for 5 shops and a page of the first one's category.  Shops are drawn by Zipf's law.
 */
public final class Visitors {
    private static final int SHOPS_PER_READ = 5;
    private static final String LENGTH = "Content-Length: ";
    private static final long PATIENCE_MILLIS = 30_000;

    /** What the visitors saw. The latencies, in nanoseconds, are those of reads and writes alike. */
    public record Tally(Histogram latencies, long reads, long staleReads) {}

    private final SplittableRandom random = new SplittableRandom();
    private final DiscreteSampler ranks = RejectionInversionZipfSampler.of(random::nextLong, Catalogue.SHOPS, 1);
    private final Histogram latencies = new Histogram(3);
    private final Commits commits;
    private final int writePercent;
    private long reads;
    private long staleReads;

    Visitors(Commits commits, int writePercent) {
        this.writePercent = writePercent;
        this.commits = commits;
    }

    Tally run(List<Integer> ports, int count, Duration length) throws IOException {
        try (Selector selector = Selector.open()) {
            List<Visitor> visitors = new ArrayList<>();
            for (int i = 0; i < count; i++) {
                visitors.add(new Visitor(ports.get(i % ports.size()), selector));
            }
            long end = System.nanoTime() + length.toNanos();
            for (Visitor visitor : visitors) {
                visitor.ask();
            }
            for (int waiting = count; waiting > 0; selector.selectedKeys().clear()) {
                Assert.state(selector.select(PATIENCE_MILLIS) > 0, "A request was never answered");
                for (SelectionKey key : selector.selectedKeys()) {
                    Visitor visitor = (Visitor) key.attachment();
                    if (!visitor.receive()) {
                        continue;
                    }
                    if (System.nanoTime() < end) {
                        visitor.ask();
                    } else {
                        key.channel().close();
                        waiting--;
                    }
                }
            }
        }
        return new Tally(latencies, reads, staleReads);
    }

    private final class Visitor {
        private final SocketChannel channel;
        private final ByteBuffer response = ByteBuffer.allocate(1 << 14);
        private final List<Long> ids = new ArrayList<>();
        private boolean writing;
        private long start;

        Visitor(int port, Selector selector) throws IOException {
            channel = SocketChannel.open(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
            channel.setOption(StandardSocketOptions.TCP_NODELAY, true).configureBlocking(false);
            channel.register(selector, SelectionKey.OP_READ, this);
        }

        void ask() throws IOException {
            writing = random.nextInt(100) < writePercent;
            ids.clear();
            StringBuilder text = new StringBuilder(128).append(writing ? "POST /shops?id=" : "GET /shops?ids=");
            while (ids.size() < (writing ? 1 : SHOPS_PER_READ)) {
                long id = ranks.sample() - 1L;
                if (!ids.contains(id)) {
                    text.append(ids.isEmpty() ? "" : ",").append(id);
                    ids.add(id);
                }
            }
            if (!writing) {
                text.append("&page=")
                        .append(Catalogue.firstPageOf(category()) + random.nextInt(Catalogue.PAGES_PER_CATEGORY));
            }
            text.append(" HTTP/1.1\r\nHost: localhost\r\n\r\n");
            ByteBuffer request = ByteBuffer.wrap(text.toString().getBytes(StandardCharsets.ISO_8859_1));
            response.clear();
            start = System.nanoTime();
            channel.write(request);
            Assert.state(!request.hasRemaining(), "A request did not fit in the socket's buffer");
        }

        private long category() {
            return Catalogue.categoryOfShop(ids.get(0));
        }

        /** Reads what has arrived, and returns whether the response is complete. */
        boolean receive() throws IOException {
            Assert.state(channel.read(response) >= 0, "The service hung up");
            String text = new String(response.array(), 0, response.position(), StandardCharsets.ISO_8859_1);
            int headersEnd = text.indexOf("\r\n\r\n");
            if (headersEnd < 0) {
                return false;
            }
            Assert.state(text.startsWith("HTTP/1.1 200"), "A request failed: see the log");
            int body = headersEnd + 4;
            if (text.length() < body + number(text, text.indexOf(LENGTH) + LENGTH.length(), '\r')) {
                return false;
            }
            latencies.recordValue(System.nanoTime() - start);
            if (!writing) {
                check(text, body);
            }
            return true;
        }

        private void check(String text, int body) {
            boolean stale = false;
            int lines = 0;
            for (int at = body; at < text.length(); at = text.indexOf('\n', at) + 1, lines++) {
                long id = number(text, at, ' ');
                boolean expected =
                        lines < ids.size() ? id == ids.get(lines) : Catalogue.categoryOfShop(id) == category();
                Assert.state(expected, "A response showed another shop");
                stale |= commits.isStale(id, number(text, text.indexOf(' ', at) + 1, ' '), start);
            }
            Assert.state(lines == ids.size() + Catalogue.PAGE_SIZE, "A response lacked some shops");
            reads++;
            staleReads += stale ? 1 : 0;
        }
    }

    private static long number(String text, int from, char terminator) {
        return Long.parseLong(text, from, text.indexOf(terminator, from), 10);
    }
}
