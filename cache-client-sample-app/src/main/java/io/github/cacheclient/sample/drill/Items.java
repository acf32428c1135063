package io.github.cacheclient.sample.drill;

import static java.util.function.Function.identity;
import static java.util.stream.Collectors.toMap;

import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** The drills' own table, in the shop's database. */
@Repository
class Items {
    private final JdbcClient jdbc;

    Items(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    /** Reads a row, then keeps the connection while {@code delay} runs, as a slow query would. */
    @Nullable
    Item find(long id, Runnable delay) {
        return jdbc.sql("SELECT version FROM drill_item WHERE id = ?")
                .param(id)
                .query(rows -> {
                    Optional<Item> item =
                            rows.next() ? Optional.of(new Item(id, rows.getLong("version"))) : Optional.empty();
                    delay.run();
                    return item;
                })
                .orElse(null);
    }

    Map<Long, Item> findAll(Set<Long> ids) {
        return jdbc
                .sql("SELECT * FROM drill_item WHERE id IN (:ids)")
                .param("ids", ids)
                .query(Item.class)
                .list()
                .stream()
                .collect(toMap(Item::id, identity()));
    }

    Stream<Long> allIds() {
        return jdbc.sql("SELECT id FROM drill_item").query((row, index) -> row.getLong("id")).stream();
    }

    /** Commits a new version of the row, and returns it. */
    long update(long id) {
        return jdbc.sql("SELECT version FROM FINAL TABLE (UPDATE drill_item SET version = version + 1 WHERE id = ?)")
                .param(id)
                .query(Long.class)
                .single();
    }
}
