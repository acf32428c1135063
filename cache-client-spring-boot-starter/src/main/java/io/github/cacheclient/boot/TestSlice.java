package io.github.cacheclient.boot;

import org.springframework.boot.autoconfigure.ImportAutoConfiguration;

/** Brings the client into one of Spring Boot's test slices. As a bean, it also tells the starter that it is in one. */
@ImportAutoConfiguration(CacheClientAutoConfiguration.class)
final class TestSlice {}
