package io.github.cacheclient.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.cacheclient.internal.redis.Script;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.util.ReflectionUtils;

/** A driver or a proxy that loses a reply may send the script again. */
class ScriptsTest extends OnRedis {
    private static final long TTL = 600_000;
    private static final long FAR_DEADLINE = 9_000_000_000_000L;

    /** One call, with the keys before it and after it. A space is the byte 0x20, and setting its last bit gives '!'. */
    private record Case(Map<String, String> before, List<String> keys, List<Object> args, Map<String, String> after) {}

    private static List<Case> casesOf(String script) {
        Map<String, String> leased = Map.of("a", "token");
        Map<String, String> filled = Map.of("a", "value");
        List<String> a = List.of("a");
        List<String> aa = List.of("a", "a");
        List<String> ab = List.of("a", "b");
        return switch (script) {
            case "STORE" ->
                List.of(
                        new Case(leased, aa, List.of("token", "value", TTL), filled),
                        new Case(Map.of("b", "token"), ab, List.of("token", "value", 0), filled),
                        new Case(Map.of("a", "value", "b", "token"), ab, List.of("token", "late", TTL), filled));
            case "PUT" ->
                List.of(
                        new Case(leased, aa, List.of("value", TTL, FAR_DEADLINE), filled),
                        new Case(Map.of("b", "token"), ab, List.of("value", 0, FAR_DEADLINE), filled),
                        new Case(leased, aa, List.of("late", TTL, 1), leased));
            case "EVICT" ->
                List.of(
                        new Case(Map.of("a", "value", "b", "token"), ab, List.of(), Map.of()),
                        new Case(Map.of("a", "!intent:1,me=" + TTL), aa, List.of("me"), Map.of()));
            case "INTEND" ->
                List.of(
                        new Case(filled, aa, List.of("me", TTL, ""), Map.of("a", "!intent:0,me=" + TTL)),
                        new Case(leased, aa, List.of("me", TTL, "token"), Map.of("a", "!intent:1,me=" + TTL)),
                        new Case(filled, ab, List.of("me", TTL, ""), Map.of("b", "!intent:0,me=" + TTL)));
            case "TAG_VERSION" ->
                List.of(
                        new Case(Map.of(), a, List.of(TTL, "0123456789abcdef"), Map.of("a", "0123456789abcdef")),
                        new Case(Map.of(), a, List.of(TTL, ""), Map.of()),
                        new Case(leased, a, List.of(TTL, "0123456789abcdef"), leased));
            case "ROSTER_READ" -> List.of(new Case(Map.of(), a, List.of(), Map.of()));
            case "ROSTER_UPDATE" -> List.of(new Case(Map.of(), a, List.of(TTL, "field", ""), Map.of()));
            case "SIGNAL" -> List.of(new Case(Map.of(), a, List.of(), Map.of()));
            case "DELETE_IF" ->
                List.of(new Case(leased, a, List.of("token"), Map.of()), new Case(filled, a, List.of("token"), filled));
            case "EXPIRE_IF" ->
                List.of(
                        new Case(leased, a, List.of("token", TTL), leased),
                        new Case(filled, a, List.of("token", 0), filled));
            case "HEARTBEAT" -> List.of(new Case(Map.of(), a, List.of("nonce"), Map.of()));
            case "FILTER_CHECK" -> {
                Map<String, String> filter = Map.of("a", "h0000000000000002 ");
                yield List.of(new Case(filter, a, List.of("h", 1, 143), filter));
            }
            case "FILTER_ADD" ->
                List.of(
                        new Case(Map.of("a", "h ", "b", "h "), ab, List.of("h", 15), Map.of("a", "h!", "b", "h!")),
                        new Case(Map.of("a", "x ", "b", "x "), ab, List.of("h", 15), Map.of()));
            case "FILTER_UPLOAD" ->
                List.of(
                        new Case(Map.of(), a, List.of(0, "value", TTL), filled),
                        new Case(Map.of("a", "val"), a, List.of(3, "ue", TTL), filled));
            case "FILTER_SWAP" ->
                List.of(new Case(
                        Map.of("a", "old", "b", "h! ", "c", "  !"),
                        List.of("a", "b", "c"),
                        List.of("h", 3, TTL),
                        Map.of("a", "h!!")));
            default -> throw new IllegalArgumentException("Add the cases of " + script);
        };
    }

    private static void run(String name, Case call) {
        Script script = (Script) ReflectionUtils.getField(ReflectionUtils.findField(Script.class, name), null);
        List<Object> command = new ArrayList<>(List.of("EVAL", script.source, call.keys.size()));
        command.addAll(call.keys);
        command.addAll(call.args);
        redis.call(command.toArray());
    }

    private static Stream<String> scripts() {
        return Stream.of(Script.class.getFields())
                .filter(field -> field.getType() == Script.class)
                .map(Field::getName);
    }

    @ParameterizedTest
    @MethodSource("scripts")
    void namesItsCommandsAndKeysByLiterals(String name) throws Exception {
        String code = ((Script) Script.class.getField(name).get(null)).source.replaceAll("--.*", "");

        assertThat(code).doesNotContainPattern("call\\((?!'[A-Z]+')").doesNotContainPattern("\\bKEYS(?!\\[\\d])");
    }

    private static void fillRedis(Map<String, String> contents) {
        redis.call("FLUSHALL");
        contents.forEach((key, content) -> redis.call("SET", key, content, "PX", TTL));
    }

    private static Map<String, String> contents() {
        Map<String, String> contents = new TreeMap<>();
        keys("*").forEach(key -> contents.put(key, (String) redis.call("GET", key)));
        return contents;
    }

    @ParameterizedTest
    @MethodSource("scripts")
    void aSecondRunChangesNothing(String script) {
        for (Case call : casesOf(script)) {
            fillRedis(call.before);
            run(script, call);
            assertThat(contents()).isEqualTo(call.after);
            List<String> lasting = keysWithoutTtl();

            run(script, call);
            assertThat(contents()).isEqualTo(call.after);
            assertThat(keysWithoutTtl()).isEqualTo(lasting);
        }
    }

    private static List<String> keysWithoutTtl() {
        return keys("*").stream().filter(key -> pttl(key) == -1).sorted().toList();
    }

    @ParameterizedTest
    @ValueSource(strings = {"STORE", "DELETE_IF", "EXPIRE_IF", "FILTER_ADD", "FILTER_SWAP"})
    void aSecondRunDoesNotUndoADeleteThatCameBetween(String script) {
        for (Case call : casesOf(script)) {
            fillRedis(call.before);
            run(script, call);
            redis.call("DEL", "a");
            run(script, call);

            assertThat(stored("a")).isNull();
        }
    }

    @Test
    void aSecondReleaseLeavesTheNextOwnersLease() {
        Case release = casesOf("DELETE_IF").get(0);
        fillRedis(release.before);
        run("DELETE_IF", release);
        redis.call("SET", "a", "next token");
        run("DELETE_IF", release);

        assertThat(stored("a")).isEqualTo("next token");
    }
}
