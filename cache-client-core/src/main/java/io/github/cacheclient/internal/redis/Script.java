package io.github.cacheclient.internal.redis;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Locale;
import org.apache.commons.codec.digest.DigestUtils;
import org.springframework.core.io.ClassPathResource;

/**
 * The Lua scripts, each documented in its file. All but {@link #CALL} return an integer. They name keys only as literal
 * {@code KEYS[n]}, which some proxies require, and have no shebang, which fails on Redis 6.2 and out of memory.
 */
public enum Script {
    STORE(2),
    PUT(2),
    EVICT(2),
    DELETE_IF(1),
    EXPIRE_IF(1),
    CALL(1),
    FILTER_CHECK(1),
    FILTER_ADD(2),
    FILTER_UPLOAD(1),
    FILTER_SWAP(3);

    public final int keyCount;
    public final String source;
    public final String sha;

    Script(int keyCount) {
        String path = "io/github/cacheclient/lua/" + name().toLowerCase(Locale.ROOT) + ".lua";
        try (InputStream file = new ClassPathResource(path, Script.class.getClassLoader()).getInputStream()) {
            this.source = Replies.text(file.readAllBytes());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        this.keyCount = keyCount;
        this.sha = DigestUtils.sha1Hex(source);
    }
}
