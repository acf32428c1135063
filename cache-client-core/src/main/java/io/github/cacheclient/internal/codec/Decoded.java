package io.github.cacheclient.internal.codec;

import java.util.List;
import java.util.function.BooleanSupplier;

/**
 * A value that has been read, and the constants in it.
 *
 * @param constantsUnchanged says whether they still hold what the writer's did
 */
public record Decoded(Object value, List<Object> constants, BooleanSupplier constantsUnchanged) {}
