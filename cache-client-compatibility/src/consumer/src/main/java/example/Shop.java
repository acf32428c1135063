package example;

import java.time.LocalDateTime;

public record Shop(long id, String name, LocalDateTime opened) {
    static Shop named(long id, String name) {
        return new Shop(id, name, LocalDateTime.of(2020, 1, 2, 3, 4, 5, 6));
    }
}
