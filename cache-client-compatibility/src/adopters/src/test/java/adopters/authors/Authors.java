package adopters.authors;

import java.util.Optional;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.data.jpa.repository.JpaRepository;

public interface Authors extends JpaRepository<Author, Long> {
    @Cacheable("authorsByName")
    Optional<Author> findByName(String name);
}
