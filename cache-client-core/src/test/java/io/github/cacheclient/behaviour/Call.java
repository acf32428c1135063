package io.github.cacheclient.behaviour;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.util.Collection;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeoutException;

/** A task on a thread of its own. */
final class Call<T> {
    private final FutureTask<T> task;
    private final Thread thread;

    Call(Callable<T> work) {
        task = new FutureTask<>(work);
        thread = new Thread(task, "caller");
        thread.setDaemon(true);
        thread.start();
    }

    static <T> List<T> results(Collection<Call<T>> calls) {
        return calls.stream().map(Call::result).toList();
    }

    T result() {
        try {
            return task.get(OnRedis.PATIENCE.toSeconds(), SECONDS);
        } catch (ExecutionException e) {
            throw new AssertionError("The call failed", e.getCause());
        } catch (InterruptedException | TimeoutException e) {
            throw new AssertionError("The call did not end", e);
        }
    }

    Throwable failure() {
        Throwable thrown = catchThrowable(() -> task.get(OnRedis.PATIENCE.toSeconds(), SECONDS));
        assertThat(thrown).isInstanceOf(ExecutionException.class);
        return thrown.getCause();
    }

    void awaitEnd() {
        OnRedis.until(task::isDone);
    }

    boolean isDone() {
        return task.isDone();
    }

    boolean isParked() {
        return thread.getState() == Thread.State.TIMED_WAITING || thread.getState() == Thread.State.WAITING;
    }

    void interrupt() {
        thread.interrupt();
    }
}
