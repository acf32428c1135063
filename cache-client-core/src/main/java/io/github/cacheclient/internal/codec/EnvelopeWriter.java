package io.github.cacheclient.internal.codec;

/** A binding that writes the whole envelope itself. */
public interface EnvelopeWriter {
    /** Takes a value that the binding has already encoded, and so checked. */
    byte[] encodeExpiring(Object value, long expireAtMillis);
}
