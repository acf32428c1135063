package io.github.cacheclient.benchmarks.value;

import java.lang.reflect.Type;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.springframework.core.ParameterizedTypeReference;

/** A kind of value, named for its size as JSON, and how many keys hold one. A value depends only on its id. */
public enum Shape {
    BYTES_50(Article.class, 10_000, id -> article(id, 1, 20)),
    BEAN(Shop.class, 10_000, id -> shop(id, 0)),
    KB_10(Article.class, 1_000, id -> article(id, 50, 200)),
    MB_1(Article.class, 16, id -> article(id, 5_000, 200)),
    PAGE_50(new ParameterizedTypeReference<List<Shop>>() {}.getType(), 8_000, id -> shops(id, 50));

    private static final LocalDateTime CREATED = LocalDateTime.of(2021, 12, 22, 18, 10, 39);
    private static final LocalDateTime UPDATED = LocalDateTime.of(2022, 1, 13, 17, 32, 19);
    private static final String PROSE = "The kitchen opens at ten, and the queue starts well before that. ".repeat(4);

    @SuppressWarnings("ImmutableEnumChecker") // A reflected type does not change.
    private final Type type;

    private final int keys;

    @SuppressWarnings("ImmutableEnumChecker") // Stateless.
    private final Function<Long, Object> factory;

    Shape(Type type, int keys, Function<Long, Object> factory) {
        this.type = type;
        this.keys = keys;
        this.factory = factory;
    }

    public Type type() {
        return type;
    }

    /** The ids in use are 0 to this, exclusive. */
    public int keys() {
        return keys;
    }

    public Object create(Long id) {
        return factory.apply(id);
    }

    /** Returns the id that a value of any shape was created for. */
    public static long idOf(Object value) {
        if (value instanceof Shop shop) {
            return shop.getId();
        }
        return value instanceof Article article ? article.getId() : idOf(((List<?>) value).get(0));
    }

    public static Shop shop(long id, long version) {
        Shop shop = new Shop();
        shop.setId(id);
        shop.setName("103茶餐厅 " + id);
        shop.setTypeId(id % 10);
        shop.setImages("https://img.example.com/shops/jiclIsCKmOI2arxKN1Uf0Hx3.jpg,https://img.example.com/Uf0Hx3.jpg");
        shop.setArea("大关");
        shop.setAddress("金华路锦昌文华苑29号");
        shop.setX(120.149192);
        shop.setY(30.316078);
        shop.setAvgPrice(80L);
        shop.setSold(4215);
        shop.setComments(3035);
        shop.setScore(37);
        shop.setOpenHours("10:00-22:00");
        shop.setVersion(version);
        shop.setCreateTime(CREATED);
        shop.setUpdateTime(UPDATED);
        return shop;
    }

    private static List<Shop> shops(long firstId, int count) {
        return IntStream.range(0, count)
                .mapToObj(i -> shop(firstId + i, 0))
                .collect(Collectors.toCollection(ArrayList::new));
    }

    private static Article article(long id, int paragraphs, int length) {
        Article article = new Article();
        article.setId(id);
        article.setParagraphs(IntStream.range(0, paragraphs)
                .mapToObj(i -> (i + " " + PROSE).substring(0, length))
                .collect(Collectors.toCollection(ArrayList::new)));
        return article;
    }
}
