package adopters.books;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import adopters.BridgeOffAndOn;
import adopters.Running;
import io.github.cacheclient.testkit.RedisServer;
import java.util.List;
import java.util.stream.LongStream;
import org.springframework.data.domain.Page;
import org.springframework.data.domain.PageRequest;
import org.springframework.data.domain.Pageable;
import org.springframework.data.domain.Slice;
import org.springframework.data.domain.Sort;
import org.springframework.jdbc.core.JdbcTemplate;

class BookApplicationTest {
    private static final Pageable OLDEST = PageRequest.of(0, 2, Sort.by("published"));
    private static final Pageable NEWEST =
            PageRequest.of(0, 2, Sort.by("published").descending());

    @BridgeOffAndOn
    void pagesComeBackWholeUntilABookIsSaved(boolean bridge) {
        try (RedisServer redis = RedisServer.start();
                Running application = Running.start(BookApplication.class, redis, bridge)) {
            Books books = application.bean(Books.class);
            books.saveAll(LongStream.rangeClosed(1, 5)
                    .mapToObj(id -> new Book(id, "crime"))
                    .toList());
            List<Slice<Book>> loaded = read(books);
            await().until(() -> ((List<?>) redis.call("KEYS", "*es::*")).size() == loaded.size());

            application.bean(JdbcTemplate.class).update("delete from book");
            List<Slice<Book>> cached = read(books);

            assertThat(cached).usingRecursiveComparison().isEqualTo(loaded);
            assertThat(cached)
                    .map(page -> page.map(Book::getId).getContent())
                    .containsExactly(List.of(1L, 2L), List.of(3L, 4L), List.of(5L, 4L), List.of(), List.of(1L, 2L));
            assertThat(((Page<Book>) cached.get(0)).getTotalElements()).isEqualTo(5);
            assertThat(cached.get(0).nextPageable()).isEqualTo(OLDEST.next());
            assertThat(cached.get(3).hasNext()).isFalse();

            books.save(new Book(6, "crime"));

            await().untilAsserted(() -> assertThat(books.findByGenre("crime", OLDEST))
                    .map(Book::getId)
                    .containsExactly(6L));
            application.assertTheClientServedHitsOnlyUnderTheBridge();
        }
    }

    private static List<Slice<Book>> read(Books books) {
        return List.of(
                books.findByGenre("crime", OLDEST),
                books.findByGenre("crime", OLDEST.next()),
                books.findByGenre("crime", NEWEST),
                books.findByGenre("poetry", OLDEST),
                books.readByGenre("crime", OLDEST));
    }
}
