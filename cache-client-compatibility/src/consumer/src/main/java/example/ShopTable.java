package example;

import java.util.concurrent.atomic.AtomicInteger;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Component;

/** The database, with a count of the queries that reach it. */
@Component
public class ShopTable {
    final AtomicInteger queries = new AtomicInteger();
    private final JdbcTemplate jdbc;

    ShopTable(JdbcTemplate jdbc) {
        this.jdbc = jdbc;
        jdbc.execute("create table shop (id bigint primary key, name varchar(80))");
    }

    Shop find(long id) {
        queries.incrementAndGet();
        return jdbc.queryForList("select name from shop where id = ?", String.class, id).stream()
                .map(name -> Shop.named(id, name))
                .findFirst()
                .orElse(null);
    }

    Shop save(long id, String name) {
        jdbc.update("merge into shop values (?, ?)", id, name);
        return Shop.named(id, name);
    }
}
