package adopters.books;

import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.data.domain.Page;
import org.springframework.data.domain.Pageable;
import org.springframework.data.domain.Slice;
import org.springframework.data.jpa.repository.JpaRepository;

public interface Books extends JpaRepository<Book, Long> {
    @Cacheable("pages")
    Page<Book> findByGenre(String genre, Pageable pageable);

    @Cacheable("slices")
    Slice<Book> readByGenre(String genre, Pageable pageable);

    @Override
    @CacheEvict(
            cacheNames = {"pages", "slices"},
            allEntries = true)
    <S extends Book> S save(S book);
}
