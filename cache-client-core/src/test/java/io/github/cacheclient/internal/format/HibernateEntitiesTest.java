package io.github.cacheclient.internal.format;

import static io.github.cacheclient.internal.format.Fixtures.TYPES;
import static io.github.cacheclient.internal.format.Fixtures.generic;
import static io.github.cacheclient.internal.format.Fixtures.instance;
import static io.github.cacheclient.internal.format.Fixtures.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.cacheclient.CacheCodec;
import io.github.cacheclient.CacheValueException;
import io.github.cacheclient.ValueFormat;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Date;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import javax.persistence.ElementCollection;
import javax.persistence.Entity;
import javax.persistence.FetchType;
import javax.persistence.Id;
import javax.persistence.ManyToMany;
import javax.persistence.ManyToOne;
import javax.persistence.MappedSuperclass;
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

    @Entity(name = "Shelf")
    public static class Shelf {
        @Id
        public Long id;

        @OneToMany(mappedBy = "shelf")
        public Set<Copy> copies = new HashSet<>();
    }

    @Entity(name = "Copy")
    public static class Copy {
        @Id
        public Long id;

        @ManyToOne(fetch = FetchType.LAZY)
        public Shelf shelf;

        @Override
        public boolean equals(Object other) {
            return other instanceof Copy copy && id.equals(copy.id);
        }

        @Override
        public int hashCode() {
            return id.hashCode();
        }
    }

    @MappedSuperclass
    public abstract static class Named {
        @Id
        public String name;

        public String getName() {
            return name;
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Named named && name.equals(named.getName());
        }

        @Override
        public int hashCode() {
            return name.hashCode();
        }
    }

    @Entity(name = "Student")
    public static class Student extends Named {
        @ManyToMany
        public Set<Course> courses = new HashSet<>();
    }

    @Entity(name = "Course")
    public static class Course extends Named {
        @ManyToMany(mappedBy = "courses")
        public List<Student> students = new ArrayList<>();
    }

    @BeforeAll
    static void createDatabase() {
        database = new Configuration()
                .addAnnotatedClass(Author.class)
                .addAnnotatedClass(Book.class)
                .addAnnotatedClass(Shelf.class)
                .addAnnotatedClass(Copy.class)
                .addAnnotatedClass(Student.class)
                .addAnnotatedClass(Course.class)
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
            session.createNativeQuery("insert into Shelf (id) values (1)").executeUpdate();
            session.createNativeQuery("insert into Copy (id, shelf_id) values (1, 1), (2, 1)")
                    .executeUpdate();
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
    @ValueSource(strings = {"JSON", "BINARY", "interop"})
    void anAssociationThatIsNotLoadedIsRefusedWithoutAQuery(String mode) {
        StoredFormats types = new StoredFormats(mode.equals("interop") ? CacheCodec.hutool() : CacheCodec.jackson());
        ValueFormat form = mode.equals("interop") ? ValueFormat.AUTO : ValueFormat.valueOf(mode);
        try (Session session = database.openSession()) {
            Book book = session.find(Book.class, 1L);
            assertRefused(() -> types.of(Book.class).in(form).write(book), "field author is lazy");
            assertRefused(() -> types.of(Author.class).in(form).writeExpiring(book.author, 1), "the value is lazy");
            assertRefused(() -> types.ofInstance(book.tags).in(form).write(book.tags), "the value is lazy");
            assertRefused(() -> types.ofInstance(List.of(book)).in(form).write(List.of(book)), "field author is lazy");
            Hibernate.initialize(book.author);
            assertRefused(() -> types.of(Book.class).in(form).write(book), "field tags is lazy");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"JSON", "BINARY", "interop"})
    void loadedProxiesAndCollectionsComeBackAsPlainObjects(String mode) {
        StoredFormats types = new StoredFormats(mode.equals("interop") ? CacheCodec.hutool() : CacheCodec.jackson());
        ValueFormat form = mode.equals("interop") ? ValueFormat.AUTO : ValueFormat.valueOf(mode);
        Book book;
        try (Session session = database.openSession()) {
            book = session.find(Book.class, 1L);
            List.of(book.author, book.tags, book.editors).forEach(Hibernate::initialize);
        }
        assertThat(book.author).isInstanceOf(HibernateProxy.class);
        StoredFormat<Book> books = types.of(Book.class);
        Book back = books.read(books.in(form).write(book), false).value();
        assertThat(back.author).isExactlyInstanceOf(Author.class);
        assertThat(back.author.name).isEqualTo("Lu");
        assertThat(back.printed).isEqualTo(book.printed);
        assertThat(back.tags).containsExactly("essays");
        assertThat(back.editors).extracting(Author::getName).containsExactly("Mao");

        List<Author> proxies = List.of(book.author);
        StoredFormat<List<Author>> authors = types.of(generic(List.class, Author.class));
        assertThat(authors.read(types.ofInstance(proxies).in(form).write(proxies), false)
                        .value()
                        .get(0)
                        .name)
                .isEqualTo("Lu");
    }

    @Test
    void bothSidesOfALoadedAssociationComeBackOnAnotherInstance() {
        Copy copy;
        try (Session session = database.openSession()) {
            copy = session.find(Copy.class, 1L);
            Hibernate.initialize(((Shelf) Hibernate.unproxy(copy.shelf)).copies);
        }

        Copy back = instance()
                .<Copy>of(Copy.class)
                .read(TYPES.of(Copy.class).write(copy), false)
                .value();

        assertThat(back.shelf).isExactlyInstanceOf(Shelf.class);
        assertThat(back.shelf.copies)
                .hasSize(2)
                .allSatisfy(each -> assertThat(each.shelf).isSameAs(back.shelf));
        assertThat(back.shelf.copies.contains(copy)).isTrue();
    }

    /** Each student shares a course with the next, so the graph is one ring, far longer than the limit on nesting. */
    private static void enrol(int count) {
        try (Session session = database.openSession()) {
            session.beginTransaction();
            List<Course> courses = new ArrayList<>();
            for (int i = 0; i < count; i++) {
                Course course = new Course();
                course.name = "course " + i;
                session.persist(course);
                courses.add(course);
            }
            for (int i = 0; i < count; i++) {
                Student student = new Student();
                student.name = "student " + i;
                student.courses.addAll(List.of(courses.get(i), courses.get((i + 1) % count)));
                session.persist(student);
            }
            session.getTransaction().commit();
        }
    }

    @Test
    void aLoadedManyToManyComesBackWholeOnAnotherInstance() {
        enrol(120);
        List<Student> students;
        try (Session session = database.openSession()) {
            // The session now stands a proxy in for this course.
            session.getReference(Course.class, "course 7");
            students = session.createQuery("select distinct s from Student s join fetch s.courses", Student.class)
                    .list();
            session.createQuery("from Course c join fetch c.students", Course.class)
                    .list();
        }
        Type type = generic(List.class, Student.class);
        StoredFormat<List<Student>> reader = instance().of(type);

        Stored<List<Student>> stored = reader.read(TYPES.of(type).write(students), false);

        for (List<Student> hit :
                List.of(stored.value(), reader.copier(stored).source().get())) {
            assertThat(hit).isEqualTo(students);
            for (int i = 0; i < hit.size(); i++) {
                Student student = hit.get(i);
                assertThat(student.courses.containsAll(students.get(i).courses)).isTrue();
                assertThat(student.courses).hasSize(2).allSatisfy(course -> {
                    assertThat(course).isExactlyInstanceOf(Course.class);
                    assertThat(course.students)
                            .hasSize(2)
                            .anySatisfy(enrolled -> assertThat(enrolled).isSameAs(student));
                });
            }
        }
    }

    @Test
    void lazyStateInsideAnObjectThatSerializesItselfIsRefusedWithoutAQuery() {
        try (Session session = database.openSession()) {
            Book book = session.find(Book.class, 1L);

            for (Object lazy : List.of(book, book.author, book.tags)) {
                assertRefused(() -> TYPES.of(Object.class).write(new AtomicReference<>(lazy)), "is lazy");
            }
            Hibernate.initialize(book.author);
            AtomicReference<Author> back = Fixtures.roundTrip(Object.class, new AtomicReference<>(book.author));
            assertThat(back.get().name).isEqualTo("Lu");
        }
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
