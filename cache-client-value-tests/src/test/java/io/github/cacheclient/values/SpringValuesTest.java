package io.github.cacheclient.values;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.springframework.util.ReflectionUtils.invokeMethod;

import java.lang.reflect.Method;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.springframework.core.ParameterizedTypeReference;
import org.springframework.data.domain.Page;
import org.springframework.data.domain.PageImpl;
import org.springframework.data.domain.PageRequest;
import org.springframework.data.domain.Pageable;
import org.springframework.data.domain.Slice;
import org.springframework.data.domain.SliceImpl;
import org.springframework.data.domain.Sort;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.security.core.GrantedAuthority;
import org.springframework.security.core.authority.AuthorityUtils;
import org.springframework.security.core.userdetails.User;
import org.springframework.security.core.userdetails.UserDetails;
import org.springframework.util.ClassUtils;

class SpringValuesTest extends TwoInstances {
    record Shop(long id, String name) {}

    private static List<Shop> shops() {
        return List.of(new Shop(1, "tea"), new Shop(2, "noodles"));
    }

    @Test
    void aPageKeepsItsContentTotalAndSort() {
        assertHitsEqual(
                new ParameterizedTypeReference<Page<Shop>>() {},
                () -> new PageImpl<>(
                        shops(), PageRequest.of(1, 2, Sort.by("name").descending()), 31));
    }

    @Test
    void anUnpagedPageKeepsSpringsConstants() {
        assertThat(hits(new ParameterizedTypeReference<Page<Shop>>() {}, () -> new PageImpl<>(shops())))
                .allSatisfy(page -> {
                    assertThat(page.getContent()).isEqualTo(shops());
                    assertThat(page.getPageable()).isSameAs(Pageable.unpaged());
                });
    }

    @Test
    void aSliceKnowsThatThereIsMore() {
        assertHitsEqual(
                new ParameterizedTypeReference<Slice<Shop>>() {},
                () -> new SliceImpl<>(shops(), PageRequest.of(0, 2), true));
    }

    @Test
    void userDetailsKeepTheirPasswordAndAuthorities() {
        Supplier<UserDetails> loader = () -> User.withUsername("lu")
                .password("hash")
                .roles("USER", "ADMIN")
                .accountLocked(true)
                .build();

        assertThat(hits(new ParameterizedTypeReference<UserDetails>() {}, loader))
                .allSatisfy(user -> {
                    assertThat(user).hasToString(loader.get().toString());
                    assertThat(user.getPassword()).isEqualTo("hash");
                    assertThat(user.getAuthorities()).isEqualTo(loader.get().getAuthorities());
                });
    }

    @Test
    void aListOfAuthoritiesComesBackEqual() {
        assertHitsEqual(
                new ParameterizedTypeReference<List<GrantedAuthority>>() {},
                () -> AuthorityUtils.createAuthorityList("read", "write"));
    }

    @Test
    void aResponseKeepsItsStatusBodyAndCaseInsensitiveHeaders() {
        Supplier<ResponseEntity<Shop>> loader = () -> {
            ResponseEntity<Shop> response = ResponseEntity.status(HttpStatus.ACCEPTED)
                    .contentType(MediaType.APPLICATION_JSON)
                    .header("X-Shop", "1")
                    .body(new Shop(1, "tea"));
            assertThat(response.getHeaders().getContentType()).isNotNull();
            return response;
        };

        assertThat(hits(new ParameterizedTypeReference<ResponseEntity<Shop>>() {}, loader))
                .allSatisfy(response -> {
                    assertThat(response).isEqualTo(loader.get());
                    assertThat(response.getHeaders().getFirst("x-shop")).isEqualTo("1");
                });
    }

    @Test
    void theRowsOfJdbcTemplateStillFindAColumnInAnyCase() {
        JdbcTemplate jdbc = new JdbcTemplate(new DriverManagerDataSource("jdbc:h2:mem:"));
        Supplier<List<Map<String, Object>>> loader = () -> jdbc.queryForList(
                "select x as id, 1.50 as price, timestamp '2024-03-05 10:20:30.123456' as at, null as note from system_range(1, 2)");

        assertThat(hits(new ParameterizedTypeReference<List<Map<String, Object>>>() {}, loader))
                .allSatisfy(rows -> {
                    assertThat(rows).isEqualTo(loader.get());
                    assertThat(rows.get(1).get("Id")).isEqualTo(2L);
                });
    }

    /** Spring Data has windows from 3.1, and these tests also run on older lines. */
    @Test
    void aWindowKnowsThePositionOfEachItem() throws ReflectiveOperationException {
        assumeTrue(ClassUtils.isPresent("org.springframework.data.domain.Window", null));
        Class<?> window = Class.forName("org.springframework.data.domain.Window");
        Method forward =
                Class.forName("org.springframework.data.domain.ScrollPosition").getMethod("forward", Map.class);
        Method from = window.getMethod("from", List.class, IntFunction.class, boolean.class);
        IntFunction<Object> positions = index ->
                invokeMethod(forward, null, Map.of("id", shops().get(index).id()));

        List<Object> hits = hits(
                ParameterizedTypeReference.forType(window), () -> invokeMethod(from, null, shops(), positions, true));

        for (Object hit : hits) {
            assertThat(window.getMethod("getContent").invoke(hit)).isEqualTo(shops());
            assertThat(window.getMethod("hasNext").invoke(hit)).isEqualTo(true);
            assertThat(window.getMethod("positionAt", int.class).invoke(hit, 1)).isEqualTo(positions.apply(1));
        }
    }
}
