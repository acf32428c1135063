package io.github.cacheclient.internal.tag;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.cacheclient.internal.redis.Keys;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.springframework.data.redis.serializer.RedisSerializer;

class TaggedEntryTest {
    private static final Keys KEYS = new Keys(RedisSerializer.string());

    private static Map<Tag, Long> someTags(SplittableRandom random) {
        Map<Tag, Long> versions = new LinkedHashMap<>();
        for (int tag = random.nextInt(1, 5); tag > 0; tag--) {
            String text = random.ints(random.nextInt(1, 12), 0, 8)
                    .mapToObj(i -> "09:\n!a茶#".substring(i, i + 1))
                    .collect(Collectors.joining());
            versions.put(Tag.ofText(KEYS, "", text), random.nextLong());
        }
        return versions;
    }

    @Test
    void anyTagsAndContentAreReadBack() {
        SplittableRandom random = new SplittableRandom(1);
        for (int run = 0; run < 2_000; run++) {
            Map<Tag, Long> versions = someTags(random);
            byte[] value = new byte[random.nextInt(20)];
            random.nextBytes(value);

            TaggedEntry entry = TaggedEntry.read(TaggedEntry.write(versions, value));

            assertThat(entry.untagged).isEqualTo(value);
            assertThat(entry.versions).hasSameSizeAs(versions);
            assertThat(entry.hasAll(versions)).isTrue();
        }
    }

    @Test
    void aDamagedHeaderIsAnotherHeaderOrLeftInPlace() {
        SplittableRandom random = new SplittableRandom(2);
        for (int run = 0; run < 20_000; run++) {
            byte[] whole = TaggedEntry.write(someTags(random), new byte[] {'1'});
            byte[] damaged =
                    Arrays.copyOf(whole, random.nextBoolean() ? whole.length : random.nextInt(1, whole.length));
            damaged[random.nextInt(damaged.length)] = (byte) random.nextInt(256);

            TaggedEntry entry = TaggedEntry.read(damaged);

            assertThat(damaged).endsWith(entry.untagged.length == 0 ? damaged : entry.untagged);
            assertThat(entry.versions.isEmpty() || entry.untagged.length < damaged.length)
                    .isTrue();
        }
    }
}
