/** What the Spring Boot starter needs of a client beyond its API. Applications should not use these types, which change with the starter. */
@NullMarked
package io.github.cacheclient.extension;

import org.jspecify.annotations.NullMarked;
