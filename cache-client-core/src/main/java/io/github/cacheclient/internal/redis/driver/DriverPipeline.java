package io.github.cacheclient.internal.redis.driver;

import io.github.cacheclient.internal.redis.RedisFailure;
import io.github.cacheclient.internal.redis.Request;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A driver's own way to send several requests on one of its sockets, in order and in one round trip. */
interface DriverPipeline {

    /** Says whether the request can be part of a pipeline. */
    boolean takes(Request request);

    /**
     * Sends the requests once, and passes on each outcome as it arrives. If this returns, a request that got no outcome
     * has had no effect, and is left to {@link SpringCommands}. If this throws, such a request may have had one.
     */
    void exchange(List<Request> requests, Outcomes outcomes);

    /** Receives the reply to the request at an index, or Redis's refusal of it. */
    interface Outcomes {
        void accept(int index, @Nullable Object reply, @Nullable RedisFailure refusal);
    }

    /** A script's arguments for EVAL. Its digest alone could be refused, and the retry would then be out of order. */
    static byte[][] arguments(Request request) {
        if (request.script == null) {
            return request.args;
        }
        byte[][] all = new byte[request.args.length + 2][];
        all[0] = Request.bytes(request.script.source);
        all[1] = Request.bytes(request.script.keyCount);
        System.arraycopy(request.args, 0, all, 2, request.args.length);
        return all;
    }
}
