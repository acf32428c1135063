package adopters.books;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import java.io.Serializable;
import java.time.LocalDate;

@Entity
public class Book implements Serializable {
    @Id
    private Long id;

    private String genre;
    private LocalDate published;

    protected Book() {}

    Book(long id, String genre) {
        this.id = id;
        this.genre = genre;
        this.published = LocalDate.of(2000, 1, 1).plusDays(id);
    }

    public Long getId() {
        return id;
    }
}
