package io.github.cacheclient.boot;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.tuple;

import io.github.cacheclient.RegionSettings;
import io.github.cacheclient.Strategy;
import io.github.cacheclient.ValueFormat;
import io.github.cacheclient.extension.ClientExtension;
import io.github.cacheclient.extension.RegionReport;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.diagnostics.FailureAnalysis;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

class SettingsTest {

    @Test
    void aRegionInheritsWhatItDoesNotSet() throws IOException {
        ClientExtension config = Typed.yaml("""
                cache-client:
                  ttl: 1h
                  nullTtl: 30s
                  jitter: 20%
                  strategy: LOGICAL_EXPIRE
                  max-stale: unlimited
                  load_timeout: 5s
                  max-concurrent-loads: 8
                  lease: 2s
                  redis-timeout: 750ms
                  outage-ttl: 0
                  regions:
                    shopTypes:
                      key-prefix: "cache:shop:"
                      ttl: 10m
                      strategy: pass-through
                      local: { enabled: true, max-size: 1MB }
                      bloom: { expected-ids: 1_000, false-positive-rate: 1e-4, max-age: 2h }
                """);

        RegionSettings top = RegionSettings.defaults()
                .withTtl(ofHours(1))
                .withNullTtl(ofSeconds(30))
                .withJitter(0.2)
                .withStrategy(Strategy.LOGICAL_EXPIRE)
                .withMaxStale(RegionSettings.UNLIMITED)
                .withLoadTimeout(ofSeconds(5))
                .withMaxConcurrentLoads(8);
        RegionSettings shop = top.withTtl(ofMinutes(10))
                .withStrategy(Strategy.PASS_THROUGH)
                .withLocalTier(1 << 20)
                .withBloom(new RegionSettings.Bloom(1_000, 0.0001, ofHours(2)));
        assertThat(config.regions()).map(RegionReport::name).containsExactly("shopTypes", "default");
        assertThat(config.regions()).map(RegionReport::keyPrefix).containsExactly("cache:shop:", null);
        assertThat(config.regions())
                .map(RegionReport::settings)
                .usingRecursiveFieldByFieldElementComparatorIgnoringFields("localTier")
                .containsExactly(shop, top);
        assertThat(config)
                .extracting(ClientExtension::lease, ClientExtension::redisTimeout, ClientExtension::outageTtl)
                .containsExactly(ofSeconds(2), ofMillis(750), ofMillis(0));
    }

    @Test
    void tagsAreAListOrHaveCommasBetweenThem() throws IOException {
        ClientExtension client = Typed.withVariables("""
                cache-client:
                  stale-if-error: 5m
                  regions:
                    listed: { key-prefix: a, tags: [shops, menus] }
                    joined: { key-prefix: b, tags: "shops, “menus”", stale-if-error: 0 }
                    variables: { key-prefix: c }
                    untagged: { key-prefix: d, tags: [] }
                """, Map.of("CACHECLIENT_REGIONS_VARIABLES_TAGS_0", "shops"));

        assertThat(client.regions())
                .extracting(
                        RegionReport::name,
                        region -> region.settings().tags(),
                        region -> region.settings().staleIfError())
                .containsOnly(
                        tuple("listed", List.of("shops", "menus"), ofMinutes(5)),
                        tuple("joined", List.of("shops", "menus"), ofMinutes(0)),
                        tuple("variables", List.of("shops"), ofMinutes(5)),
                        tuple("untagged", List.of(), ofMinutes(5)),
                        tuple("default", List.of(), ofMinutes(5)));
    }

    @Test
    void emptyGroupsAndValuesCountAsUnset() throws IOException {
        ClientExtension config =
                Typed.yaml("cache-client: {ttl: , spring-cache: , regions: {a: {key-prefix: a, local: {}, bloom: }}}");

        assertThat(config.regions().get(0).settings())
                .usingRecursiveComparison()
                .isEqualTo(RegionSettings.defaults());
        assertThat(Typed.yaml("cache-client: {regions: }").regions())
                .map(RegionReport::name)
                .containsExactly("default");
        assertThat(Typed.yaml("cache-client:").regions())
                .map(RegionReport::name)
                .containsExactly("default");
    }

    @Test
    void underTheBridgeARegionNeedsNoPrefixAndMayHaveAnyName() throws IOException {
        ClientExtension config =
                Typed.yaml("cache-client: {spring-cache.enabled: true, regions: {'[user:info]': {ttl: 1m}}}");

        assertThat(config.regions().get(0).keyPrefix()).isEqualTo("user:info::");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            ttl: 30                       | cache-client.ttl is '30'                      | a number and a unit
            ttl: -5 min                   | cache-client.ttl is '-5 min'                  | from 1ms
            ttl: unlimited                | cache-client.ttl is 'unlimited'               | a number and a unit
            ttl: {minutes: 5}             | cache-client.ttl.minutes is '5'               | no such setting
            max-stale: -1                 | cache-client.max-stale is '-1'                | or 'unlimited'
            lease: 50ms                   | cache-client.lease is '50ms'                  | from 100ms
            jitter: 10                    | cache-client.jitter is '10'                   | from 0 to below 1
            max-concurrent-loads: 1.5     | cache-client.max-concurrent-loads is '1.5'    | a whole number
            strategy: mutx                | cache-client.strategy is 'mutx'               | pass-through, mutex or
            interop: maybe                | cache-client.interop is 'maybe'               | true or false
            tll: 5m                       | cache-client.tll is '5m'                      | ttl, null-ttl
            redis.pasword: hunter2        | cache-client.redis.pasword is '******'        | no such setting
            redis.host: cache             | cache-client.redis.host is '******'           | redis.url
            format: xml                   | cache-client.format is 'xml'                  | auto, json or binary
            scoped: false                 | cache-client.scoped is 'false'                | regions.<name>
            namespace: '{a}:'             | cache-client.namespace is '{a}:'              | leave out the braces
            namespace: '@env@:'           | cache-client.namespace is '@env@:'            | nothing has replaced
            regions.a: {key-prefix: '@env@:shop:'} | cache-client.regions.a.key-prefix is '@env@:shop:' | nothing has replaced
            regions.a: {key-prefix: '“shop:'}      | cache-client.regions.a.key-prefix is '“shop:'      | the bare prefix
            spring-cache: true            | cache-client.spring-cache is 'true'           | spring-cache.enabled
            local.max-size: 1MB           | cache-client.local.max-size is '1MB'          | local.enabled
            tags: [a]                     | cache-client.tags[0] is 'a'                   | regions.<name>
            regions.a: {key-prefix: x, tags: '[a, b]'}       | cache-client.regions.a.tags is '[a'              | with commas
            regions.a: {key-prefix: x, tags: [a, '', b]}     | cache-client.regions.a.tags is ''                | bare tags
            regions: [{key-prefix: a}]    | cache-client.regions[0].key-prefix is 'a'     | by name
            regions.a: {prefix: x}        | cache-client.regions.a.prefix is 'x'          | use key-prefix
            regions.a: {ttl: 1m}          | cache-client.regions.a.key-prefix is empty    | 'cache:shop:'
            regions.a: {key-prefix: 'a*'} | cache-client.regions.a.key-prefix is 'a*'     | the bare prefix
            regions: {'a:b': {ttl: 1m}}   | cache-client.regions.a:b.ttl is '1m'          | in brackets
            regions.a: {key-prefix: x, ttl: 30}              | cache-client.regions.a.ttl is '30'               | and a unit
            regions.a: {key-prefix: x, lease: 1s}            | cache-client.regions.a.lease is '1s'             | no such setting
            regions.a: {key-prefix: x, local: true}          | cache-client.regions.a.local is 'true'           | local.enabled
            regions.a: {key-prefix: x, local.max-size: 1MB}  | cache-client.regions.a.local.max-size is '1MB'   | local.enabled
            regions.a: {key-prefix: x, bloom.max-age: 1h}    | cache-client.regions.a.bloom.expected-ids is ''  | number of ids
            regions: {a.key-prefix: x, b.key-prefix: x}      | cache-client.regions.b.key-prefix is 'x'         | as in region a
            regions.default.key-prefix: x                    | cache-client.regions is given the name 'default' | choose another
            """)
    void aBadSettingIsNamedWithItsValueAndTheFix(String setting, String problem, String fix) {
        assertThat(reportFor("cache-client: {" + setting + "}", Map.of()).getDescription())
                .startsWith(problem)
                .contains(fix);
    }

    @ParameterizedTest
    @CsvSource({"spring.cache-client.ttl", "cache.client.ttl", "cache-client.null.ttl"})
    void aSettingUnderTheWrongParentIsRefused(String name) {
        assertThat(reportFor(name + ": 5m", Map.of()).getDescription())
                .startsWith(name + " is '5m'")
                .contains("under cache-client");
    }

    @ParameterizedTest
    @CsvSource({
        "server.cache-client.ttl, move the block to the top level",
        "spring.data.cache-client.regions.shop.key-prefix, move the block to the top level",
        "spring.data.redis.cache-client.enabled, move the block to the top level",
        "management.cache-client.spring-cache.enabled, move the block to the top level",
        "cache-clinet.ttl, spell its root cache-client",
        "cach-client.regions.shop.local.enabled, spell its root cache-client"
    })
    void aBlockThatIsIndentedOrMisspeltIsRefused(String name, String fix) {
        assertThat(reportFor(name + ": 1", Map.of()).getDescription())
                .startsWith(name + " is ")
                .contains(fix);
    }

    @Test
    void aVariableWithAMisspeltRootIsRefused() {
        assertThat(reportFor("", Map.of("CACHE_CLINET_TTL", "5m")).getDescription())
                .contains("spell its root");
    }

    @Test
    @ExtendWith(OutputCaptureExtension.class)
    void anApplicationsOwnPropertiesAreLeftAlone(CapturedOutput log) throws IOException {
        ClientExtension client = Typed.properties("""
                apache-client.enabled=false
                cache.ttl=1s
                cache-clients.size=3
                management.health.cache-client.enabled=false
                management.endpoint.cacheclient.enabled=false
                spring.security.oauth2.client.registration.cache-client.scope=read
                shop.cache-client.url=elsewhere
                shop.cache-client.ttl=1s
                """);

        assertThat(client.regions().get(0).settings().ttl()).isEqualTo(ofMinutes(30));
        assertThat(log).containsOnlyOnce("CacheClient does not read").contains("shop.cache-client.ttl");
    }

    @Test
    void aPropertiesFileMayQuoteAnyValue() throws IOException {
        ClientExtension client = Typed.properties("""
                cache-client.spring-cache.enabled="true"
                cache-client.strategy='logical-expire'
                cache-client.format="binary"
                cache-client.ttl=""
                cache-client.regions.shop.scoped="false"
                cache-client.regions.user.format=json
                """);

        assertThat(client.regions())
                .map(RegionReport::settings)
                .extracting(RegionSettings::strategy, RegionSettings::format, RegionSettings::scoped)
                .containsExactly(
                        tuple(Strategy.LOGICAL_EXPIRE, ValueFormat.BINARY, false),
                        tuple(Strategy.LOGICAL_EXPIRE, ValueFormat.JSON, true),
                        tuple(Strategy.LOGICAL_EXPIRE, ValueFormat.BINARY, true));
    }

    @ParameterizedTest
    @ValueSource(strings = {"“shop:”", "shop:\u00a0", "shop:\u3000"})
    void aPrefixThatAPropertiesFileGarblesIsRefused(String prefix) {
        assertThat(catchThrowable(() -> Typed.properties("cache-client.regions.shop.key-prefix=" + prefix)))
                .rootCause()
                .hasMessageContainingAll("cache-client.regions.shop.key-prefix is", "ISO-8859-1");
    }

    @ParameterizedTest
    @CsvSource({
        "CACHECLIENT_NULL_TTL",
        "CACHE_CLIENT_NULLTTL",
        "CACHECLIENT_TLL",
        "CACHE_CLIENT_LOAD_TIMOUT",
        "CACHECLIENT_SPRINGCACHE_ENABLE",
        "CACHECLIENT_REGIONS_SHOP_TLL",
        "CACHE_CLIENT_REGIONS_UNDECLARED_TTL"
    })
    void aVariableThatBootWouldIgnoreIsRefused(String variable) {
        assertThat(reportFor("", Map.of(variable, "5m")).getDescription())
                .startsWith(variable + " is '5m'")
                .contains("spelt as in CACHECLIENT_");
    }

    @Test
    void variablesOverrideInBothSpellingsAndOtherProgramsVariablesAreLeftAlone() throws IOException {
        ClientExtension config = Typed.withVariables(
                "cache-client.regions.shop-type: {key-prefix: a, ttl: '${CACHE_CLIENT_SHOP_TTL}'}",
                Map.of(
                        "CACHECLIENT_NULLTTL",
                        "1s",
                        "CACHE_CLIENT_LOAD_TIMEOUT",
                        "2s",
                        "CACHE_CLIENT_SHOP_TTL",
                        "3s",
                        "CACHE_CLIENT_REGIONS_SHOP_TYPE_MAX_STALE",
                        "4s",
                        "CACHECLIENT_REGIONS_SHOPTYPE_JITTER",
                        "0.5",
                        "CACHECLIENT_REGIONS_USER_KEYPREFIX",
                        "cache:user:",
                        "CACHE_CLIENT_SERVICE_HOST",
                        "service",
                        "CACHE_CLIENT_REDIS_PORT",
                        "tcp://service:6379",
                        "CACHE_CLIENT_PORT",
                        "tcp://service:80"));

        assertThat(config.regions()).extracting(RegionReport::name).containsOnly("shop-type", "user", "default");
        assertThat(config.regions())
                .filteredOn(region -> region.name().equals("shop-type"))
                .map(RegionReport::settings)
                .flatExtracting(
                        RegionSettings::nullTtl,
                        RegionSettings::loadTimeout,
                        RegionSettings::ttl,
                        RegionSettings::maxStale,
                        RegionSettings::jitter)
                .containsExactly(ofSeconds(1), ofSeconds(2), ofSeconds(3), ofSeconds(4), 0.5);
    }

    @Test
    void anUnquotedPrefixIsToldToTakeQuotes() {
        FailureAnalysis report = reportFor("""
                cache-client:
                  regions:
                    shop:
                      key-prefix: cache:shop:
                      ttl: 10m
                """, Map.of());

        assertThat(report.getDescription()).contains("key-prefix is cache:shop:", "line 4");
        assertThat(report.getAction()).endsWith("key-prefix: \"cache:shop:\"");
    }

    @Test
    void otherYamlErrorsAreLeftToBoot() {
        assertThat(reportFor("other: cache:shop:\n", Map.of())).isNull();
    }

    private static FailureAnalysis reportFor(String yaml, Map<String, Object> variables) {
        Throwable failure = catchThrowable(() -> Typed.withVariables(yaml, variables));
        assertThat(failure).as("the failure of start-up").isNotNull();
        return new BadSettingAnalyzer().analyze(failure);
    }
}
