package adopters.books;

import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.cache.annotation.EnableCaching;

/** Caches the pages that a Spring Data repository returns. */
@SpringBootApplication
@EnableCaching
class BookApplication {}
