package io.github.cacheclient.boot.springcache;

import java.util.Objects;
import kotlin.coroutines.Continuation;
import kotlin.coroutines.CoroutineContext;
import kotlinx.coroutines.Job;
import kotlinx.coroutines.flow.Flow;
import kotlinx.coroutines.reactor.MonoKt;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.springframework.core.MethodParameter;
import org.springframework.core.ReactiveAdapterRegistry;
import reactor.core.publisher.Mono;

/** Serves Kotlin's {@code suspend} functions as if they returned a {@code Mono}. */
final class SuspendingStyle extends ReactiveStyle {

    SuspendingStyle() {
        super(Objects.requireNonNull(ReactiveAdapterRegistry.getSharedInstance().getAdapter(Mono.class)));
    }

    @Override
    public @Nullable Object serve(CachedCall<Mono<?>> call, MethodInvocation invocation) {
        Mono<?> result = run(call);
        if (!CachedMethod.SPRING_ADAPTS_COROUTINES) {
            return MonoKt.awaitSingleOrNull(result, continuationOf(invocation));
        }
        boolean returnsFlow = new MethodParameter(invocation.getMethod(), -1).getParameterType() == Flow.class;
        return returnsFlow ? result.flatMapMany(flow -> (Publisher<?>) flow) : result;
    }

    /** The function runs on its caller's dispatcher, but outside its job, since other callers may share the load. */
    @Override
    public Mono<?> proceed(MethodInvocation invocation) {
        CoroutineContext context = continuationOf(invocation).getContext().minusKey(Job.Key);
        Mono<Object> returned = MonoKt.mono(context, (scope, continuation) -> {
            Object[] arguments = invocation.getArguments().clone();
            arguments[arguments.length - 1] = continuation;
            return Invocations.proceed(invocation, arguments);
        });
        return CachedMethod.SPRING_ADAPTS_COROUTINES
                ? returned.flatMap(adapted -> adapted instanceof Mono<?> value ? value : Mono.just(adapted))
                : returned;
    }

    @SuppressWarnings("unchecked")
    private static Continuation<Object> continuationOf(MethodInvocation invocation) {
        Object[] arguments = invocation.getArguments();
        return (Continuation<Object>) arguments[arguments.length - 1];
    }
}
