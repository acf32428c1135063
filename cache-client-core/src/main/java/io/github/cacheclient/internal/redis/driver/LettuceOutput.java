package io.github.cacheclient.internal.redis.driver;

import io.github.cacheclient.internal.redis.Replies;
import io.lettuce.core.codec.ByteArrayCodec;
import io.lettuce.core.output.CommandOutput;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Collects any reply in the shape that {@link Replies} describes. */
final class LettuceOutput extends CommandOutput<byte[], byte[], Object> {
    private @Nullable List<@Nullable Object> elements;

    LettuceOutput() {
        super(ByteArrayCodec.INSTANCE, null);
    }

    @Override
    public void set(@Nullable ByteBuffer bytes) {
        add(bytes == null ? null : codec.decodeValue(bytes));
    }

    @Override
    public void set(long number) {
        add(number);
    }

    @Override
    public void multi(int count) {
        if (elements == null) {
            elements = new ArrayList<>(Math.max(count, 0));
            output = elements;
        }
    }

    private void add(@Nullable Object value) {
        if (elements == null) {
            output = value;
        } else {
            elements.add(value);
        }
    }
}
