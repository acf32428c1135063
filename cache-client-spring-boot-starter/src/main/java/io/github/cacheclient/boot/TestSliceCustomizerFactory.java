package io.github.cacheclient.boot;

import java.lang.annotation.Annotation;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.annotation.AnnotatedGenericBeanDefinition;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.annotation.AnnotationUtils;
import org.springframework.test.context.ContextConfigurationAttributes;
import org.springframework.test.context.ContextCustomizer;
import org.springframework.test.context.ContextCustomizerFactory;
import org.springframework.test.context.MergedContextConfiguration;
import org.springframework.test.context.TestContextAnnotationUtils;
import org.springframework.util.ClassUtils;

/**
 * Adds {@link TestSlice} to every test slice. The slices' annotations are many, and moved in Spring Boot 4, but all of
 * them turn auto-configuration off with the same one. Only Spring's test framework loads this class.
 */
final class TestSliceCustomizerFactory implements ContextCustomizerFactory {
    private static final String OVERRIDE = "org.springframework.boot.test.autoconfigure.OverrideAutoConfiguration";

    @Override
    public @Nullable ContextCustomizer createContextCustomizer(
            Class<?> testClass, List<ContextConfigurationAttributes> attributes) {
        if (!ClassUtils.isPresent(OVERRIDE, testClass.getClassLoader())) {
            return null;
        }
        Annotation override = TestContextAnnotationUtils.findMergedAnnotation(
                testClass,
                ClassUtils.resolveClassName(OVERRIDE, testClass.getClassLoader())
                        .asSubclass(Annotation.class));
        return Boolean.FALSE.equals(AnnotationUtils.getValue(override, "enabled")) ? new Customizer() : null;
    }

    /** All instances are equal, so that tests still share their contexts. */
    private record Customizer() implements ContextCustomizer {
        @Override
        public void customizeContext(ConfigurableApplicationContext context, MergedContextConfiguration test) {
            BeanDefinitionRegistry beans = (BeanDefinitionRegistry) context.getBeanFactory();
            if (!beans.containsBeanDefinition(TestSlice.class.getName())) { // Ahead-of-time processing has added it.
                beans.registerBeanDefinition(
                        TestSlice.class.getName(), new AnnotatedGenericBeanDefinition(TestSlice.class));
            }
        }
    }
}
