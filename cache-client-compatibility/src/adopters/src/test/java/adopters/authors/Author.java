package adopters.authors;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import java.io.Serializable;
import org.hibernate.annotations.Cache;
import org.hibernate.annotations.CacheConcurrencyStrategy;

@Entity
@Cache(usage = CacheConcurrencyStrategy.READ_WRITE, region = "authors")
public class Author implements Serializable {
    @Id
    Long id;

    String name;

    protected Author() {}

    Author(long id, String name) {
        this.id = id;
        this.name = name;
    }
}
