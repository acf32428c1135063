package io.github.cacheclient.internal.format;

import static io.github.cacheclient.internal.format.Fixtures.TYPES;
import static io.github.cacheclient.internal.format.Fixtures.generic;
import static io.github.cacheclient.internal.format.Fixtures.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.cacheclient.CacheCodec;
import io.github.cacheclient.CacheValueException;
import java.util.ArrayList;
import java.util.Date;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import javax.persistence.ElementCollection;
import javax.persistence.Entity;
import javax.persistence.FetchType;
import javax.persistence.Id;
import javax.persistence.ManyToOne;
import javax.persistence.OneToMany;
import javax.persistence.Temporal;
import javax.persistence.TemporalType;
import org.hibernate.Hibernate;
import org.hibernate.Session;
import org.hibernate.SessionFactory;
import org.hibernate.boot.registry.BootstrapServiceRegistryBuilder;
import org.hibernate.bytecode.enhance.spi.DefaultEnhancementContext;
import org.hibernate.cfg.Configuration;
import org.hibernate.cfg.Environment;
import org.hibernate.proxy.HibernateProxy;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@SuppressWarnings("JavaUtilDate")
class HibernateEntitiesTest {
    private static SessionFactory database;

    @Entity(name = "Author")
    public static class Author {
        @Id
        public Long id;

        public String name;

        public Long getId() {
            return id;
        }

        public String getName() {
            return name;
        }
    }

    @Entity(name = "Book")
    public static class Book {
        @Id
        public Long id;

        @Temporal(TemporalType.TIMESTAMP)
        public Date printed;

        @ManyToOne(fetch = FetchType.LAZY)
        public Author author;

        @ElementCollection
        public List<String> tags = new ArrayList<>();

        @OneToMany
        public Set<Author> editors = new HashSet<>();
    }

    @BeforeAll
    static void createDatabase() {
        database = new Configuration()
                .addAnnotatedClass(Author.class)
                .addAnnotatedClass(Book.class)
                .setProperty("hibernate.connection.url", "jdbc:h2:mem:books")
                .setProperty("hibernate.hbm2ddl.auto", "create")
                .buildSessionFactory();
        database.getStatistics().setStatisticsEnabled(true);
        try (Session session = database.openSession()) {
            session.beginTransaction();
            Book book = new Book();
            book.id = 1L;
            book.printed = new Date(1000);
            book.author = author(session, 1, "Lu");
            book.tags.add("essays");
            book.editors.add(author(session, 2, "Mao"));
            session.persist(book);
            session.getTransaction().commit();
        }
    }

    private static Author author(Session session, long id, String name) {
        Author author = new Author();
        author.id = id;
        author.name = name;
        session.persist(author);
        return author;
    }

    @AfterAll
    static void closeDatabase() {
        database.close();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anAssociationThatIsNotLoadedIsRefusedWithoutAQuery(boolean interop) {
        StoredFormats types = new StoredFormats(interop ? CacheCodec.hutool() : CacheCodec.jackson());
        try (Session session = database.openSession()) {
            Book book = session.find(Book.class, 1L);
            assertRefused(() -> types.of(Book.class).write(book), "field author is lazy");
            assertRefused(() -> types.of(Author.class).writeExpiring(book.author, 1), "the value is lazy");
            assertRefused(() -> types.ofInstance(book.tags).write(book.tags), "the value is lazy");
            assertRefused(() -> types.ofInstance(List.of(book)).write(List.of(book)), "field author is lazy");
            Hibernate.initialize(book.author);
            assertRefused(() -> types.of(Book.class).write(book), "field tags is lazy");
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void loadedProxiesAndCollectionsComeBackAsPlainObjects(boolean interop) {
        StoredFormats types = new StoredFormats(interop ? CacheCodec.hutool() : CacheCodec.jackson());
        Book book;
        try (Session session = database.openSession()) {
            book = session.find(Book.class, 1L);
            List.of(book.author, book.tags, book.editors).forEach(Hibernate::initialize);
        }
        assertThat(book.author).isInstanceOf(HibernateProxy.class);
        StoredFormat<Book> books = types.of(Book.class);
        Book back = books.read(books.write(book), false).value();
        assertThat(back.author).isExactlyInstanceOf(Author.class);
        assertThat(back.author.name).isEqualTo("Lu");
        assertThat(back.printed).isEqualTo(book.printed);
        assertThat(back.tags).containsExactly("essays");
        assertThat(back.editors).extracting(Author::getName).containsExactly("Mao");

        List<Author> proxies = List.of(book.author);
        StoredFormat<List<Author>> authors = types.of(generic(List.class, Author.class));
        assertThat(authors.read(types.ofInstance(proxies).write(proxies), false)
                        .value()
                        .get(0)
                        .name)
                .isEqualTo("Lu");
    }

    @Test
    void aLazyColumnOfAnEnhancedEntityIsRefusedAndNotStoredAsNull() throws Exception {
        Class<?> article = new ReloadingLoader(Enhanced.class.getName()::equals) {
            @Override
            byte[] transform(String name, byte[] code) {
                byte[] enhanced = Environment.getBytecodeProvider()
                        .getEnhancer(new DefaultEnhancementContext())
                        .enhance(name, code);
                return enhanced != null ? enhanced : code;
            }
        }.loadClass(Enhanced.class.getName());
        Configuration configuration = new Configuration(new BootstrapServiceRegistryBuilder()
                        .applyClassLoader(article.getClassLoader())
                        .build())
                .addAnnotatedClass(article)
                .setProperty("hibernate.connection.url", "jdbc:h2:mem:articles")
                .setProperty("hibernate.hbm2ddl.auto", "create");
        try (SessionFactory articles = configuration.buildSessionFactory();
                Session session = articles.openSession()) {
            session.beginTransaction();
            session.createNativeQuery("insert into Enhanced (id, body) values (1, 'long text')")
                    .executeUpdate();
            Object entity = session.find(article, 1L);
            assertThatThrownBy(() -> TYPES.of(article).write(entity)).hasMessageContaining("field body is lazy");
            assertThat(Hibernate.isPropertyInitialized(entity, "body")).isFalse();
            article.getMethod("getBody").invoke(entity);
            assertThat(text(TYPES.of(article).write(entity))).isEqualTo("{\"id\":1,\"body\":\"long text\"}");
        }
    }

    private static void assertRefused(Runnable write, String message) {
        long queries = database.getStatistics().getPrepareStatementCount();
        assertThatThrownBy(write::run).isInstanceOf(CacheValueException.class).hasMessageContaining(message);
        assertThat(database.getStatistics().getPrepareStatementCount())
                .isPositive()
                .isEqualTo(queries);
    }
}
