/** What a key holds, as bytes: values, envelopes and absences. {@link io.github.cacheclient.internal.format.StoredFormat} is the way in. */
@NullMarked
package io.github.cacheclient.internal.format;

import org.jspecify.annotations.NullMarked;
