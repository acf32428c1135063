package io.github.cacheclient.benchmarks;

import java.math.BigDecimal;
import java.math.MathContext;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.util.Locale;
import java.util.stream.DoubleStream;

/** A figure over the rounds. */
record Spread(double median, double min, double max) {
    static Spread of(DoubleStream rounds) {
        double[] sorted = rounds.sorted().toArray();
        int count = sorted.length;
        return new Spread((sorted[(count - 1) / 2] + sorted[count / 2]) / 2, sorted[0], sorted[count - 1]);
    }

    /** Rounds to three significant digits. */
    static String format(double value) {
        return Double.isFinite(value)
                ? new DecimalFormat("#,##0.####", DecimalFormatSymbols.getInstance(Locale.ROOT))
                        .format(BigDecimal.valueOf(value).round(new MathContext(3)))
                : "–";
    }

    @Override
    public String toString() {
        return format(median) + (format(min).equals(format(max)) ? "" : " (" + format(min) + "–" + format(max) + ")");
    }
}
