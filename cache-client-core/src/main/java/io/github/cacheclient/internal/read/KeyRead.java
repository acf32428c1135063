package io.github.cacheclient.internal.read;

import io.github.cacheclient.internal.redis.Key;
import io.github.cacheclient.internal.tag.Tag;
import java.util.List;

/** One id on its way through a {@link Read}. */
final class KeyRead<ID> {
    final ID id;
    final Key key;
    final List<Tag> tags;

    /** Only the read sets it. */
    KeyState state;

    KeyRead(ID id, Key key, List<Tag> tags, KeyState state) {
        this.id = id;
        this.key = key;
        this.tags = tags;
        this.state = state;
    }
}
