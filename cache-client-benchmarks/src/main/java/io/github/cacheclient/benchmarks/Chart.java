package io.github.cacheclient.benchmarks;

import io.github.cacheclient.benchmarks.workload.Metric;
import java.util.List;
import java.util.Locale;

/** An SVG of a scenario's first figure: a bar for the median, and a line across the range of the rounds. */
final class Chart {
    private static final int LABELS = 210;
    private static final int BARS = 430;
    private static final int TOP = 56;
    private static final int ROW = 28;

    private Chart() {}

    static String of(Result result) {
        Metric metric = result.metrics().get(0);
        List<Entrant> entrants = result.finishers();
        double largest = entrants.stream()
                .mapToDouble(it -> result.spread(it, metric).max())
                .max()
                .orElseThrow();
        double scale = largest > 0 ? BARS / largest : 0;
        StringBuilder svg = new StringBuilder(String.format(
                Locale.ROOT,
                """
                <svg xmlns="http://www.w3.org/2000/svg" width="740" height="%d" font-family="sans-serif" font-size="13">
                <rect width="100%%" height="100%%" fill="white"/>
                <text x="12" y="22" font-size="15" font-weight="bold">%s</text>
                <text x="12" y="41" fill="#555">%s, %s is better. Median and range of the rounds.</text>
                """,
                TOP + ROW * entrants.size() + 6,
                result.scenario().title(),
                metric.label(),
                metric.higherIsBetter() ? "higher" : "lower"));
        int y = TOP;
        for (Entrant entrant : entrants) {
            Spread spread = result.spread(entrant, metric);
            String colour = switch (entrant.role()) {
                case OURS -> "#2f7ed8";
                case PEER -> "#a3abb5";
                case ASIDE -> "#dde1e6";
            };
            svg.append(String.format(
                    Locale.ROOT,
                    """
                    <g transform="translate(%d %d)">
                      <text x="-8" y="15" text-anchor="end">%s</text>
                      <rect width="%.1f" height="20" fill="%s"/>
                      <path d="M%.1f 6v8m0-4H%.1fm0-4v8" stroke="#222" fill="none"/>
                      <text x="%.1f" y="15">%s</text>
                    </g>
                    """,
                    LABELS,
                    y,
                    entrant.label() + (entrant.role() == Entrant.Role.ASIDE ? " (not compared)" : ""),
                    scale * spread.median(),
                    colour,
                    scale * spread.min(),
                    scale * spread.max(),
                    scale * spread.max() + 6,
                    Spread.format(spread.median())));
            y += ROW;
        }
        return svg.append("</svg>\n").toString();
    }
}
