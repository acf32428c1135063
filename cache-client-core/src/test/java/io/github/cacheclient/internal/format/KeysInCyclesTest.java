package io.github.cacheclient.internal.format;

import static io.github.cacheclient.internal.format.Fixtures.roundTrip;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;

/** Both sides of an association, whose entities are compared by a business key, as Hibernate's manual advises. */
class KeysInCyclesTest {
    static class Author {
        Set<Book> books = new HashSet<>();
        SortedSet<Book> catalogue = new TreeSet<>();
        Map<Object, Integer> copies = new HashMap<>(Map.of("total", 3));
        SortedMap<Book, String> shelves = new TreeMap<>();
        String name = "Lu";
    }

    /** Its key is read after its author, and the author's name after the books. */
    static class Book implements Comparable<Book> {
        final Author author;
        final String isbn;

        Book(Author author, String isbn) {
            this.author = author;
            this.isbn = isbn;
            author.books.add(this);
            author.catalogue.add(this);
            author.copies.put(this, isbn.length());
            author.shelves.put(this, "shelf " + isbn);
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Book book
                    && Objects.equals(isbn, book.isbn)
                    && Objects.equals(author.name, book.author.name);
        }

        @Override
        public int hashCode() {
            return Objects.hash(isbn, author.name);
        }

        @Override
        public int compareTo(Book other) {
            return isbn.compareTo(other.isbn);
        }
    }

    @Test
    void setsAndMapsFindTheirKeysWhicheverSideIsCached() {
        Author author = new Author();
        Book first = new Book(author, "1");
        Book second = new Book(author, "22");

        Book book = roundTrip(Book.class, second);

        for (Author back : new Author[] {book.author, roundTrip(Author.class, author)}) {
            assertThat(back.books.containsAll(author.books)).isTrue();
            assertThat(back.catalogue).containsExactly(first, second);
            assertThat(back.copies.get(second)).isEqualTo(2);
            assertThat(back.copies.get("total")).isEqualTo(3);
            assertThat(back.shelves.get(first)).isEqualTo("shelf 1");
        }
        assertThat(book.author.catalogue.last()).isSameAs(book);
    }

    record Shelf(Set<Book> books) {
        Shelf {
            books = Set.copyOf(books);
        }
    }

    @Test
    void aConstructorThatCopiesASetSeesItsElements() {
        Shelf shelf = new Shelf(Set.of(new Book(new Author(), "1")));

        assertThat(roundTrip(Shelf.class, shelf)).isEqualTo(shelf);
    }
}
