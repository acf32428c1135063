package io.github.cacheclient.sample.shop;

import static java.util.function.Function.identity;
import static java.util.stream.Collectors.toMap;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.support.GeneratedKeyHolder;
import org.springframework.stereotype.Repository;

/** The SQL. It knows nothing of the cache, and counts the queries that reach it. */
@Repository
class ShopRepository {
    private final JdbcClient jdbc;
    private final LongAdder queries = new LongAdder();

    ShopRepository(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    @Nullable
    Shop find(long id) {
        return select("SELECT * FROM shop WHERE id = ?")
                .param(id)
                .query(Shop.class)
                .optional()
                .orElse(null);
    }

    Map<Long, Shop> findAll(Set<Long> ids) {
        return select("SELECT * FROM shop WHERE id IN (:ids)").param("ids", ids).query(Shop.class).list().stream()
                .collect(toMap(Shop::id, identity()));
    }

    ShopPage page(ShopQuery query) {
        String list = query.typeId() == null ? "FROM shop" : "FROM shop WHERE type_id = :typeId";
        List<Shop> shops = select("SELECT * " + list + " ORDER BY average_price, id LIMIT :size OFFSET :skipped")
                .param("typeId", query.typeId())
                .param("size", query.size())
                .param("skipped", (query.page() - 1L) * query.size())
                .query(Shop.class)
                .list();
        long total = select("SELECT COUNT(*) " + list)
                .param("typeId", query.typeId())
                .query(Long.class)
                .single();
        return new ShopPage(shops, total);
    }

    List<Long> recentlyUpdatedIds(int limit) {
        return select("SELECT id FROM shop ORDER BY updated_at DESC, id LIMIT ?")
                .param(limit)
                .query((row, index) -> row.getLong("id"))
                .list();
    }

    /** Holds a connection until the stream is closed. */
    Stream<Long> allIds() {
        return select("SELECT id FROM shop").query((row, index) -> row.getLong("id")).stream();
    }

    List<ShopType> types() {
        return select("SELECT * FROM shop_type ORDER BY id")
                .query(ShopType.class)
                .list();
    }

    long insert(ShopForm form) {
        GeneratedKeyHolder id = new GeneratedKeyHolder();
        jdbc.sql("INSERT INTO shop (name, type_id, address, average_price) VALUES (?, ?, ?, ?)")
                .params(form.name(), form.typeId(), form.address(), form.averagePrice())
                .update(id, "id");
        return Objects.requireNonNull(id.getKey()).longValue();
    }

    /** Locks the shop until the transaction ends, and returns its type; null if there is no such shop. */
    @Nullable
    Long lockAndGetTypeId(long id) {
        return select("SELECT type_id FROM shop WHERE id = ? FOR UPDATE")
                .param(id)
                .query(Long.class)
                .optional()
                .orElse(null);
    }

    void update(long id, ShopForm form) {
        jdbc.sql("""
                        UPDATE shop SET name = ?, type_id = ?, address = ?, average_price = ?, updated_at = CURRENT_TIMESTAMP
                        WHERE id = ?""")
                .params(form.name(), form.typeId(), form.address(), form.averagePrice(), id)
                .update();
    }

    long queries() {
        return queries.sum();
    }

    private JdbcClient.StatementSpec select(String sql) {
        queries.increment();
        return jdbc.sql(sql);
    }
}
