package io.github.cacheclient.benchmarks.service;

import com.zaxxer.hikari.HikariDataSource;
import io.github.cacheclient.benchmarks.value.Shape;
import io.github.cacheclient.benchmarks.value.Shop;
import io.github.cacheclient.benchmarks.workload.Schedule;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.springframework.jdbc.core.ArgumentPreparedStatementSetter;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.PreparedStatementSetter;
import org.springframework.jdbc.core.ResultSetExtractor;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.support.DefaultTransactionStatus;

/**
 * One instance's pool of 10 connections to the database. A statement or a commit holds its connection for 2 ms, asleep:
 * 1 ms before it runs, and 1 ms after.
 */
public final class ShopRepository implements AutoCloseable {
    private static final long ONE_WAY_NANOS = 1_000_000;
    private static final String SCHEMA = """
            create table shop (id bigint primary key, name varchar, type_id bigint, images varchar, area varchar,
              address varchar, x double precision, y double precision, avg_price bigint, sold int, comments int,
              score int, open_hours varchar, version bigint, create_time timestamp, update_time timestamp);
            create index by_score on shop (type_id, score, id)""";

    private final HikariDataSource pool = new HikariDataSource();
    private final JdbcTemplate jdbc = new JdbcTemplate(pool);
    private final DistantTransactions transactions = new DistantTransactions(pool);
    private final LongAdder statements = new LongAdder();
    private final Commits commits;

    ShopRepository(String url, Commits commits) {
        this.commits = commits;
        pool.setJdbcUrl(url);
    }

    void createShops() {
        jdbc.execute(SCHEMA);
        List<Object[]> rows = LongStream.range(0, Catalogue.SHOPS)
                .mapToObj(ShopRepository::columns)
                .toList();
        jdbc.batchUpdate("insert into shop values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", rows);
    }

    public PlatformTransactionManager transactions() {
        return transactions;
    }

    long statements() {
        return statements.sum();
    }

    public Map<Long, Shop> findAll(Collection<Long> ids) {
        String marks = String.join(", ", Collections.nCopies(ids.size(), "?"));
        return query("select * from shop where id in (" + marks + ")", ids.toArray()).stream()
                .collect(Collectors.toMap(Shop::getId, shop -> shop));
    }

    public List<Shop> findPage(Long page) {
        return query(
                "select * from shop where type_id = ? order by type_id, score, id limit ? offset ?",
                Catalogue.categoryOfPage(page),
                Catalogue.PAGE_SIZE,
                page % Catalogue.PAGES_PER_CATEGORY * Catalogue.PAGE_SIZE);
    }

    /** Changes a shop's score in the caller's transaction. */
    void rate(long id) {
        String update = "update shop set score = mod(score + 7, 50), version = version + 1 where id = ?";
        long version =
                query("select * from final table (" + update + ")", id).get(0).getVersion();
        DistantTransactions.ON_COMMIT.set(() -> commits.record(id, version, System.nanoTime()));
    }

    private List<Shop> query(String sql, Object... arguments) {
        statements.increment();
        PreparedStatementSetter travel = statement -> {
            new ArgumentPreparedStatementSetter(arguments).setValues(statement);
            travel();
        };
        ResultSetExtractor<List<Shop>> extractor = rows -> {
            List<Shop> shops = new ArrayList<>();
            while (rows.next()) {
                shops.add(shop(rows));
            }
            travel();
            return shops;
        };
        return jdbc.query(sql, travel, extractor);
    }

    private static void travel() {
        Schedule.sleepUntil(System.nanoTime() + ONE_WAY_NANOS);
    }

    private static Object[] columns(long id) {
        Shop shop = Shape.shop(id, 0);
        return new Object[] {
            id,
            shop.getName(),
            Catalogue.categoryOfShop(id),
            shop.getImages(),
            shop.getArea(),
            shop.getAddress(),
            shop.getX(),
            shop.getY(),
            shop.getAvgPrice(),
            shop.getSold(),
            shop.getComments(),
            id % 47,
            shop.getOpenHours(),
            shop.getVersion(),
            shop.getCreateTime(),
            shop.getUpdateTime()
        };
    }

    private static Shop shop(ResultSet row) throws SQLException {
        Shop shop = new Shop();
        shop.setId(row.getLong("id"));
        shop.setName(row.getString("name"));
        shop.setTypeId(row.getLong("type_id"));
        shop.setImages(row.getString("images"));
        shop.setArea(row.getString("area"));
        shop.setAddress(row.getString("address"));
        shop.setX(row.getDouble("x"));
        shop.setY(row.getDouble("y"));
        shop.setAvgPrice(row.getLong("avg_price"));
        shop.setSold(row.getInt("sold"));
        shop.setComments(row.getInt("comments"));
        shop.setScore(row.getInt("score"));
        shop.setOpenHours(row.getString("open_hours"));
        shop.setVersion(row.getLong("version"));
        shop.setCreateTime(row.getObject("create_time", LocalDateTime.class));
        shop.setUpdateTime(row.getObject("update_time", LocalDateTime.class));
        return shop;
    }

    @Override
    public void close() {
        pool.close();
    }

    /** Notes the moment at which a commit returns, before any library's callback has run. */
    @SuppressWarnings("serial")
    private static final class DistantTransactions extends DataSourceTransactionManager {
        private static final ThreadLocal<Runnable> ON_COMMIT = new ThreadLocal<>();

        DistantTransactions(HikariDataSource pool) {
            super(pool);
        }

        @Override
        protected void doCommit(DefaultTransactionStatus status) {
            travel();
            super.doCommit(status);
            travel();
            ON_COMMIT.get().run();
            ON_COMMIT.remove();
        }
    }
}
