package io.github.cacheclient.sample.drill;

/** Which cache a run of a drill reads through. */
enum Side {
    /** {@link PlainCache}. */
    UNPROTECTED,
    /** {@link ProtectedCache}. */
    PROTECTED
}
