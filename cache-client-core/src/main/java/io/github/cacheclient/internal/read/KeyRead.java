package io.github.cacheclient.internal.read;

import io.github.cacheclient.internal.redis.Key;

/** One id on its way through a {@link Read}. */
final class KeyRead<ID> {
    final ID id;
    final Key key;

    /** Only the read sets it. */
    KeyState state;

    KeyRead(ID id, Key key, KeyState state) {
        this.id = id;
        this.key = key;
        this.state = state;
    }
}
