package io.github.cacheclient.benchmarks.service;

import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

/** How the shops are laid out: 100 categories of 100 shops, each listed by score on 5 pages of 20. */
public final class Catalogue {
    public static final int SHOPS = 10_000;
    public static final int PAGE_SIZE = 20;
    public static final int PAGES = SHOPS / PAGE_SIZE;
    static final int PAGES_PER_CATEGORY = 5;

    private Catalogue() {}

    public static long categoryOfShop(long id) {
        return id % (PAGES / PAGES_PER_CATEGORY);
    }

    public static long categoryOfPage(long page) {
        return page / PAGES_PER_CATEGORY;
    }

    static long firstPageOf(long category) {
        return category * PAGES_PER_CATEGORY;
    }

    /** Returns the pages that a change to the shop's score may alter. */
    public static Set<Long> pagesAround(long id) {
        long first = firstPageOf(categoryOfShop(id));
        return LongStream.range(first, first + PAGES_PER_CATEGORY).boxed().collect(Collectors.toSet());
    }
}
