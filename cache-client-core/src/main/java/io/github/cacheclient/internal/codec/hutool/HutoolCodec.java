package io.github.cacheclient.internal.codec.hutool;

import io.github.cacheclient.CacheCodec;
import java.lang.reflect.Type;
import org.springframework.util.ClassUtils;

/** The codec of interop mode. Only {@link HutoolBinding} links to Hutool, which is optional. */
public final class HutoolCodec implements CacheCodec {

    /** Creates the codec, or throws {@link IllegalStateException} if Hutool is missing. */
    public HutoolCodec() {
        if (!ClassUtils.isPresent("cn.hutool.json.JSONUtil", HutoolCodec.class.getClassLoader())) {
            throw new IllegalStateException("interop writes values with Hutool, which is not on the class path."
                    + " Add cn.hutool:hutool-all (5.7.17 or a later 5.x), or turn interop off.");
        }
    }

    @Override
    public <V> Binding<V> bind(Type type) {
        return new HutoolBinding<>(type);
    }
}
