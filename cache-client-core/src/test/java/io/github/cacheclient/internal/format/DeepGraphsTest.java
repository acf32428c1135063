package io.github.cacheclient.internal.format;

import static io.github.cacheclient.internal.format.Fixtures.TYPES;
import static io.github.cacheclient.internal.format.Fixtures.generic;
import static io.github.cacheclient.internal.format.Fixtures.instance;
import static io.github.cacheclient.internal.format.Fixtures.roundTrip;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Graphs that cannot be written by following each reference in turn. */
@SuppressWarnings("ReferenceEquality")
class DeepGraphsTest {

    static class Student {
        final Set<Course> courses = new HashSet<>();
        final int number;

        Student(int number) {
            this.number = number;
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Student student && number == student.number;
        }

        @Override
        public int hashCode() {
            return number;
        }
    }

    record Code(String text) {}

    /** Its key is an object, as an embedded id is. */
    static class Course {
        final Map<Student, Integer> grades = new HashMap<>();
        final Code code;

        Course(String code) {
            this.code = new Code(code);
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Course course && code.equals(course.code);
        }

        @Override
        public int hashCode() {
            return code.hashCode();
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {150, 1_500})
    void aManyToManyThatIsLoadedFromBothSidesComesBackWhole(int entities) {
        int half = entities / 2;
        List<Student> students = IntStream.range(0, half).mapToObj(Student::new).toList();
        List<Course> courses =
                IntStream.range(0, half).mapToObj(i -> new Course("c" + i)).toList();
        for (Student student : students) {
            for (int step : new int[] {0, 1, 7}) {
                Course course = courses.get((student.number + step) % half);
                student.courses.add(course);
                course.grades.put(student, step);
            }
        }
        Type type = generic(List.class, Student.class);
        StoredFormat<List<Student>> reader = instance().of(type);

        Stored<List<Student>> stored = reader.read(TYPES.of(type).write(students), false);

        for (List<Student> back :
                List.of(stored.value(), reader.copier(stored).source().get())) {
            assertThat(back).isEqualTo(students).allSatisfy(student -> {
                assertThat(student.courses.containsAll(students.get(student.number).courses))
                        .isTrue();
                assertThat(student.courses)
                        .map(course -> course.grades.get(student))
                        .containsExactlyInAnyOrder(0, 1, 7);
                assertThat(student.courses.stream().flatMap(course -> course.grades.keySet().stream()))
                        .allMatch(other -> other == back.get(other.number));
            });
        }
        assertThat(students.get(0).courses).hasSize(3);
    }

    static class Link {
        Link next;
    }

    /** The codec meets the links by the list, where none is deep. Fory starts at the head. */
    static class Chain {
        List<Link> tailFirst = new ArrayList<>();
        Link head;
    }

    @Test
    void aLongChainComesBackWhicheverEndIsMetFirst() {
        Chain chain = new Chain();
        for (int i = 0; i < 5_000; i++) {
            Link link = new Link();
            link.next = chain.head;
            chain.head = link;
            chain.tailFirst.add(link);
        }

        for (Link head : List.of(roundTrip(Chain.class, chain).head, roundTrip(Link.class, chain.head))) {
            assertThat(Stream.iterate(head, Objects::nonNull, link -> link.next).count())
                    .isEqualTo(5_000);
        }
    }

    record Menu(String name, Menu parent, List<Menu> children, Map<String, Menu> byName) {

        Menu(String name, Menu parent) {
            this(name, parent, new ArrayList<>(), new HashMap<>());
            if (parent != null) {
                parent.children.add(this);
                parent.byName.put(name, this);
            }
        }
    }

    record Basket(Line line) {}

    static class Line {
        Basket basket;
    }

    @Test
    void aRecordMayBePartOfACycle() {
        Menu top = new Menu("top", null);
        Menu leaf = new Menu("leaf", new Menu("drinks", top));
        new Menu("food", top);
        Basket basket = new Basket(new Line());
        basket.line.basket = basket;

        for (Menu back : new Menu[] {roundTrip(Menu.class, top), roundTrip(Menu.class, leaf).parent.parent}) {
            assertThat(back.children.stream().map(Menu::name)).containsExactly("drinks", "food");
            assertThat(back.byName.get("drinks").children.get(0).parent.parent == back)
                    .isTrue();
        }
        Basket back = roundTrip(Basket.class, basket);
        assertThat(back.line.basket).isSameAs(back).isNotSameAs(basket);
    }

    @Test
    void aRecordWithThousandsOfChildrenThatReferBackIsCached() {
        Menu top = new Menu("top", null);
        IntStream.range(0, 5_000).forEach(i -> new Menu("m" + i, top));

        assertThat(roundTrip(Menu.class, top).children.size()).isEqualTo(5_000);
    }

    record Nest(Nest inner) {}

    @Test
    void recordsAloneMayNestOnlyToTheLimit() {
        Nest deep = Stream.iterate(new Nest(null), Nest::new)
                .skip(10_000)
                .findFirst()
                .orElseThrow();

        assertThatThrownBy(() -> TYPES.of(Nest.class).write(deep)).hasMessageContaining("more than 200 levels");
    }
}
