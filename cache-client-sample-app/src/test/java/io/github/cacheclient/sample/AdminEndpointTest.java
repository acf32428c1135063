package io.github.cacheclient.sample;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.cacheclient.CacheClient;
import io.github.cacheclient.CacheRegion;
import io.github.cacheclient.boot.CacheClientAutoConfiguration;
import io.github.cacheclient.boot.observe.CacheClientObservabilityAutoConfiguration;
import io.github.cacheclient.sample.RunningSample.Answer;
import io.github.cacheclient.testkit.RedisServer;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.data.redis.autoconfigure.DataRedisAutoConfiguration;
import org.springframework.context.ConfigurableApplicationContext;

/** The starter's admin endpoint on the newest Boot line, and over HTTP. */
class AdminEndpointTest {
    private static final RunningSample APP = RunningSample.shared();
    private static final String ADMIN = "/actuator/cacheclientadmin";
    private static final String FREE_TEXT = "茶/馆:a,b c+%&=;#";

    @ParameterizedTest
    @CsvSource({"key, sample:notes:, missing", "tag, sample:, evicted"})
    void keysAndTagsMayBeAnyText(String parameter, String start, String stateAfterwards) {
        CacheRegion<String, String> notes = APP.bean(CacheClient.class)
                .<String, String>region("sample:notes:", String.class)
                .withTags(id -> List.of("sample:" + id));
        notes.put(FREE_TEXT, "a secret");
        String describe = ADMIN + "?key=" + URLEncoder.encode("sample:notes:" + FREE_TEXT, UTF_8);
        Answer described = APP.get(describe);
        assertThat(described.text("state")).isEqualTo("value");
        assertThat(described.json().at("/tags/0/tag").asString()).isEqualTo("sample:" + FREE_TEXT);
        assertThat(described.body()).doesNotContain("secret");

        Answer evicted =
                APP.send("DELETE", ADMIN + "?" + parameter + "=" + URLEncoder.encode(start + FREE_TEXT, UTF_8), "");

        assertThat(evicted.text("status")).isEqualTo("applied");
        assertThat(APP.get(describe).text("state")).isEqualTo(stateAfterwards);
        assertThat(notes.getIfPresent(FREE_TEXT)).isNull();
    }

    @Test
    void aLargePageIsListedAndItsRegionCanBeCleared() {
        String page = "/shop-list?size=100&page=3";
        APP.get(page);
        await().pollDelay(Duration.ZERO)
                .untilAsserted(() -> assertThat(
                                APP.get(ADMIN + "/largest?limit=3").json().findValuesAsString("key"))
                        .contains("sample:shop-pages:ShopQuery[typeId=null, page=3, size=100]"));

        assertThat(APP.send("DELETE", ADMIN + "?region=shop-pages", "").status())
                .isEqualTo(200);

        assertThat(APP.queriesDuring(() -> APP.get(page))).isPositive();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            GET    | ''                 | key is missing
            GET    | ?key=              | key is empty
            GET    | /coldest           | /hottest or /largest
            GET    | /hottest?limit=ten | limit must be
            DELETE | ''                 | exactly one of
            DELETE | ?key=a&key=b       | more than once
            DELETE | ?region=nowhere    | 'nowhere'
            """)
    void badInputIsRefusedWithItsCause(String method, String rest, String cause) {
        Answer answer = APP.send(method, ADMIN + rest, "");

        assertThat(answer.status()).as(answer.body()).isEqualTo(400);
        assertThat(answer.text("error")).contains(cause);
    }

    @ParameterizedTest
    @CsvSource({
        "unrelated=true, false",
        "management.endpoint.cacheclientadmin.access=, false",
        "management.endpoint.cacheclientadmin.access=none, false",
        "management.endpoint.cacheclientadmin.enabled=false, false",
        "management.endpoint.cacheclientadmin.enabled=true, true",
        "management.endpoint.cacheclientadmin.access=read-only, true",
        "management.endpoints.access.default=unrestricted, true"
    })
    void exposingEveryEndpointDoesNotTurnItOn(String setting, boolean on) {
        RedisServer redis = RedisServer.shared();
        try (ConfigurableApplicationContext context = new SpringApplicationBuilder(StarterAlone.class)
                .web(WebApplicationType.NONE)
                .properties(
                        "spring.config.name=none",
                        "spring.main.banner-mode=off",
                        "logging.level.root=warn",
                        "spring.data.redis.host=" + redis.host(),
                        "spring.data.redis.port=" + redis.port(),
                        "spring.data.redis.lettuce.shutdown-timeout=0ms",
                        "management.endpoints.web.exposure.include=*",
                        setting)
                .run()) {
            assertThat(context.containsBean("cacheClientEndpoint")).isTrue();
            assertThat(context.containsBean("cacheClientAdminEndpoint")).isEqualTo(on);
        }
    }

    @ImportAutoConfiguration({
        DataRedisAutoConfiguration.class,
        CacheClientAutoConfiguration.class,
        CacheClientObservabilityAutoConfiguration.class
    })
    static class StarterAlone {}
}
