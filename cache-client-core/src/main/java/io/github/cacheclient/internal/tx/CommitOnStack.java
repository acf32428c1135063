package io.github.cacheclient.internal.tx;

import java.util.Iterator;
import java.util.Set;
import org.springframework.transaction.interceptor.TransactionAspectSupport;
import org.springframework.transaction.support.AbstractPlatformTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * Tells whether this thread is inside its transaction's commit, as an entity listener or a before-commit callback is.
 * Spring tells only the callbacks that were there when the commit began, so the stack is the one witness.
 */
final class CommitOnStack {
    private static final String MANAGER = AbstractPlatformTransactionManager.class.getName();

    /** These run transactional work, in a transaction that they either begin or join. */
    private static final Set<String> SCOPES =
            Set.of(TransactionTemplate.class.getName(), TransactionAspectSupport.class.getName());

    /** The manager's methods that call back once the outcome is known. */
    private static final Set<String> AFTERWARDS = Set.of("triggerAfterCommit", "invokeAfterCompletion");

    private CommitOnStack() {}

    /**
     * A scope that opens before the outcome is taken to have joined the commit, since a mistake only hides its keys
     * early. One that opens afterwards has a transaction of its own.
     */
    static boolean isFound() {
        return StackWalker.getInstance().walk(stack -> {
            boolean inScope = false;
            for (Iterator<StackWalker.StackFrame> frames = stack.iterator(); frames.hasNext(); ) {
                StackWalker.StackFrame frame = frames.next();
                if (frame.getClassName().equals(MANAGER)) {
                    return !inScope || !AFTERWARDS.contains(frame.getMethodName());
                }
                inScope |= SCOPES.contains(frame.getClassName());
            }
            return false;
        });
    }
}
