package io.github.cacheclient.boot.observe;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.github.cacheclient.CacheClient;
import io.github.cacheclient.CacheCodec;
import io.github.cacheclient.CacheRegion;
import io.github.cacheclient.KeyScope;
import io.github.cacheclient.boot.Applications;
import io.github.cacheclient.testkit.RedisServer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.actuate.endpoint.OperationType;
import org.springframework.boot.actuate.endpoint.invoke.OperationParameter;
import org.springframework.boot.actuate.endpoint.invoke.reflect.OperationMethod;
import org.springframework.boot.actuate.endpoint.web.WebEndpointResponse;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ConfigurableApplicationContext;

/** The sample app's test of the same name covers HTTP and the newest Boot line. */
class AdminEndpointTest {
    private static final String EXPOSED = "management.endpoints.web.exposure.include=*";
    private static final String ENABLED = "management.endpoint.cacheclientadmin.enabled=true";
    private static final ObjectMapper JSON = new ObjectMapper();

    private static final RedisServer REDIS = RedisServer.start();
    private static final ConfigurableApplicationContext APP = Applications.start(
            REDIS,
            List.of(),
            EXPOSED,
            ENABLED,
            "cache-client.namespace=app:",
            "cache-client.regions.plain.key-prefix=plain:",
            "cache-client.regions.cleared.key-prefix=cleared:",
            "cache-client.regions.binary.key-prefix=binary:",
            "cache-client.regions.binary.format=binary",
            "cache-client.regions.brief.key-prefix=brief:",
            "cache-client.regions.brief.ttl=1ms",
            "cache-client.regions.brief.stale-if-error=1h",
            "cache-client.regions.lists.key-prefix=lists:",
            "cache-client.regions.lists.tags=catalog",
            "cache-client.regions.near.key-prefix=near:",
            "cache-client.regions.near.local.enabled=true");
    private static final CacheClient CLIENT = APP.getBean(CacheClient.class);
    private static final CacheClientAdminEndpoint ADMIN = APP.getBean(CacheClientAdminEndpoint.class);

    record Note(String text) {}

    @AfterAll
    static void stop() {
        APP.close();
        REDIS.close();
    }

    @ParameterizedTest
    @CsvSource({"unrelated=true, false", "management.endpoint.cacheclientadmin.enabled=false, false", ENABLED + ", true"
    })
    void itAndItsSamplingAreOffUntilItIsEnabled(String setting, boolean on) {
        ObservabilityTest.on(REDIS, "sampled:").withPropertyValues(setting).run(context -> {
            CacheClient client = context.getBean(CacheClient.class);
            notes(client, "sampled:").put(1, new Note("tea"));

            assertThat(context).hasSingleBean(CacheClientEndpoint.class);
            assertThat(context.containsBean("cacheClientAdminEndpoint")).isEqualTo(on);
            assertThat(client.extension().keyTools().largest(1)).hasSize(on ? 1 : 0);
        });
    }

    @Test
    void theOldestBootLineTakesEveryQueryParameterAsOptional() throws Exception {
        var evict = CacheClientAdminEndpoint.class.getMethod(
                "evict", Object.class, Object.class, Object.class, Object.class);

        assertThat(new OperationMethod(evict, OperationType.DELETE).getParameters())
                .noneMatch(OperationParameter::isMandatory)
                .extracting(OperationParameter::getName)
                .containsExactly("key", "tag", "tenant", "region");
    }

    @ParameterizedTest
    @CsvSource({"plain:, json", "binary:, binary"})
    void aValueIsDescribedAndNeverShown(String prefix, String format) {
        notes(CLIENT, prefix).put("茶/1", new Note("a secret"));

        JsonNode key = body(ADMIN.describe(prefix + "茶/1"), 200);

        assertThat(key.get("state").asText()).isEqualTo("value");
        assertThat(key.get("format").asText()).isEqualTo(format);
        assertThat(key.get("bytes").asLong()).isEqualTo(REDIS.call("STRLEN", "app:" + prefix + "茶/1"));
        assertThat(Duration.parse(key.get("ttl").asText())).isBetween(Duration.ofMinutes(20), Duration.ofMinutes(30));
        assertThat(key.toString()).doesNotContain("secret");
    }

    @Test
    void aKeyIsMissingThenLoadingThenAbsent() {
        assertThat(stateOf("plain:2")).isEqualTo("missing");
        CompletableFuture<Note> query = new CompletableFuture<>();

        CompletableFuture<Note> read = notes(CLIENT, "plain:").async().get(2, id -> query);
        await().until(() -> stateOf("plain:2").equals("loading"));
        query.complete(null);
        read.join();

        await().until(() -> stateOf("plain:2").equals("absent"));
    }

    @Test
    void aValueThatIsKeptForStaleIfErrorIsExpired() {
        notes(CLIENT, "brief:").put(1, new Note("tea"));

        await().until(() -> stateOf("brief:1").equals("expired"));
    }

    @Test
    void evictingAKeyAlsoDropsItsLocalCopy() {
        CacheRegion<Object, Note> near = notes(CLIENT, "near:");
        await().until(() ->
                near.get(1, id -> new Note("old")) != null && near.stats().localSize() == 1);

        assertThat(body(ADMIN.evict("near:1", null, null, null), 200)
                        .get("status")
                        .asText())
                .isEqualTo("applied");

        assertThat(near.get(1, id -> new Note("new"))).isEqualTo(new Note("new"));
    }

    @Test
    void aRegionIsClearedByAScanOrByItsOwnTag() {
        List.of("cleared:", "lists:", "spared:")
                .forEach(prefix -> notes(CLIENT, prefix).put(1, new Note("tea")));

        assertThat(body(ADMIN.evict(null, null, null, "cleared"), 200)
                        .get("removed-by-scan")
                        .asLong())
                .isOne();
        body(ADMIN.evict(null, null, null, "lists"), 200);

        assertThat(List.of("cleared:1", "lists:1", "spared:1"))
                .map(AdminEndpointTest::stateOf)
                .containsExactly("missing", "evicted", "value");
        assertThat(body(ADMIN.describe("lists:1"), 200).get("tags"))
                .containsExactlyInAnyOrder(
                        JSON.valueToTree(Map.of("tag", "catalog", "evicted", false)),
                        JSON.valueToTree(Map.of("key-prefix", "lists:", "evicted", true)));
    }

    @Test
    void aTagIsShownAsItWasWrittenAndIsEvictedForOneTenant() {
        AtomicReference<String> tenant = new AtomicReference<>();
        enabledOn(REDIS).withBean(KeyScope.class, () -> tenant::get).run(context -> {
            CacheClientAdminEndpoint admin = context.getBean(CacheClientAdminEndpoint.class);
            CacheRegion<Object, Note> notes =
                    notes(context.getBean(CacheClient.class), "own:").withTags(id -> List.of("*@#:茶"));
            for (String each : List.of("a:%3A#", "")) {
                tenant.set(each);
                notes.put(1, new Note("tea"));
            }
            tenant.set(null);

            assertRefused(admin.evict(null, "*@#:茶", null, null), 400, "tenant is missing");
            body(admin.evict(null, "*@#:茶", "a:%3A#", null), 200);

            assertThat(body(admin.describe("own:@a%3A%253A#:1"), 200).get("tags"))
                    .containsExactly(JSON.valueToTree(Map.of("tag", "*@#:茶", "tenant", "a:%3A#", "evicted", true)));
            assertThat(body(admin.describe("own:@:1"), 200).get("tags"))
                    .containsExactly(JSON.valueToTree(Map.of("tag", "*@#:茶", "tenant", "", "evicted", false)));

            body(admin.evict("own:@:1", null, null, null), 200);
            assertThat(body(admin.evict(null, null, null, "shop"), 200)
                            .get("removed-by-scan")
                            .asLong())
                    .isOne();
        });
    }

    @Test
    void theHottestAndTheLargestKeysComeFirstAmongMany() {
        CacheRegion<Object, Note> near = notes(CLIENT, "near:");
        CacheRegion<Object, Note> plain = notes(CLIENT, "plain:");
        plain.put("large", new Note("x".repeat(3_000)));
        List<Object> many =
                IntStream.range(1_000, 1_300).<Object>mapToObj(id -> id).toList();
        many.forEach(id -> plain.put(id, new Note("tea")));
        plain.getAll(many, ids -> Map.of());
        await().until(() -> near.stats().localProblem() == null);
        IntStream.range(0, 5_000).forEach(n -> near.get("hot", id -> new Note("tea")));

        JsonNode hottest = body(ADMIN.rank("hottest", "1"), 200);
        JsonNode largest = body(ADMIN.rank("largest", null), 200);

        assertThat(hottest.findValuesAsText("key")).containsExactly("near:hot");
        assertThat(hottest.at("/keys/0/reads").asLong()).isBetween(1_000L, 10_000L);
        assertThat(largest.findValuesAsText("key")).hasSize(20).startsWith("plain:large");
        assertThat(largest.at("/keys/0/bytes").asLong()).isEqualTo(REDIS.call("STRLEN", "app:plain:large"));
        assertThat(body(ADMIN.rank("largest", "200"), 200).get("keys")).hasSize(200);
    }

    @Test
    void badInputIsRefusedWithItsCauseAndEvictsNothing() {
        notes(CLIENT, "plain:").put(3, new Note("tea"));

        assertRefused(ADMIN.describe("k".repeat(5_000)), 400, "over the limit");
        assertRefused(ADMIN.rank("hottest", "0"), 400, "from 1 to 200");
        assertRefused(ADMIN.rank("largest", "201"), 400, "from 1 to 200");
        assertRefused(ADMIN.evict(" ", null, null, null), 400, "key is empty");
        assertRefused(ADMIN.evict(null, "", null, null), 400, "tag has 0 characters");
        assertRefused(ADMIN.evict(null, "tea", "acme", null), 400, "no KeyScope");
        assertRefused(ADMIN.evict("plain:3", null, null, "plain"), 400, "exactly one");
        assertRefused(ADMIN.evict(null, null, "acme", "plain"), 400, "all tenants");
        assertRefused(ADMIN.evict(null, null, null, "default"), 400, "names no region");
        assertThat(stateOf("plain:3")).isEqualTo("value");
    }

    @ParameterizedTest
    @CsvSource({"cache-client.interop=true, interop", "cache-client.enabled=false, disabled"})
    void whatTheSettingsRuleOutIsAConflict(String setting, String cause) {
        enabledOn(REDIS)
                .withBean(CacheCodec.class, CacheCodec::jackson)
                .withPropertyValues(setting)
                .run(context -> assertRefused(
                        context.getBean(CacheClientAdminEndpoint.class).evict(null, "tea", null, null), 409, cause));
    }

    @Test
    void withRedisDownAKeyCannotBeDescribedAndEvictionsArePending() {
        try (RedisServer redis = RedisServer.start()) {
            enabledOn(redis).withPropertyValues("cache-client.redis-timeout=1s").run(context -> {
                CacheClientAdminEndpoint admin = context.getBean(CacheClientAdminEndpoint.class);
                redis.kill();

                assertRefused(admin.describe("own:1"), 503, "cannot be described");
                assertThat(List.of(
                                admin.evict(null, null, null, "shop"),
                                admin.evict("own:1", null, null, null),
                                admin.evict(null, "tea", null, null)))
                        .allSatisfy(answer ->
                                assertThat(body(answer, 202).toString()).contains("\"pending\"", "out of reach"));
            });
        }
    }

    @Test
    void theReadOnlyEndpointShowsARegionsFormatTagsStaleIfErrorAndScoping() {
        JsonNode regions =
                JSON.valueToTree(APP.getBean(CacheClientEndpoint.class).report().get("regions"));

        assertThat(regions.at("/binary/format").asText()).isEqualTo("binary");
        assertThat(regions.at("/lists/tags")).hasToString("[\"catalog\"]");
        assertThat(regions.at("/brief/stale-if-error").asText()).isEqualTo("PT1H");
        assertThat(regions.at("/plain/scoped").asBoolean()).isTrue();
    }

    private static ApplicationContextRunner enabledOn(RedisServer redis) {
        return ObservabilityTest.on(redis, "own:").withPropertyValues(ENABLED);
    }

    private static CacheRegion<Object, Note> notes(CacheClient client, String prefix) {
        return client.region(prefix, Note.class);
    }

    private static String stateOf(String key) {
        return body(ADMIN.describe(key), 200).get("state").asText();
    }

    private static JsonNode body(WebEndpointResponse<?> answer, int status) {
        assertThat(answer.getStatus()).as("%s", answer.getBody()).isEqualTo(status);
        return JSON.valueToTree(answer.getBody());
    }

    private static void assertRefused(WebEndpointResponse<?> answer, int status, String cause) {
        assertThat(body(answer, status).get("error").asText()).contains(cause);
    }
}
