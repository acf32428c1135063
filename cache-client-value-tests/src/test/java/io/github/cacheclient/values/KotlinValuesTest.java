package io.github.cacheclient.values;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.core.ParameterizedTypeReference;

/** The classes are in {@code Orders.kt}. */
class KotlinValuesTest extends TwoInstances {
    @Test
    void dataAndSealedClassesComeBackEqualAndTheirObjectsAsThemselves() {
        assertThat(hits(new ParameterizedTypeReference<Order>() {}, Orders.INSTANCE::order))
                .allSatisfy(order -> {
                    assertThat(order).isEqualTo(Orders.INSTANCE.order());
                    assertThat(order.getPayments())
                            .map(Orders.INSTANCE::describe)
                            .containsExactly("free", "pending", "card 1999");
                    assertThat(order.getPayments().get(1)).isSameAs(Payment.Pending.INSTANCE);
                    assertThat(order.getLevel()).isSameAs(Level.Companion.getGOLD());
                });
    }

    @Test
    void anObjectAloneComesBackAsItself() {
        assertHitsEqual(new ParameterizedTypeReference<Payment>() {}, () -> Payment.Free.INSTANCE);
        assertHitsEqual(new ParameterizedTypeReference<Payment.Free>() {}, () -> Payment.Free.INSTANCE);
    }

    @Test
    void aLazyPropertyHasItsValue() {
        assertThat(hits(new ParameterizedTypeReference<Receipt>() {}, () -> new Receipt(List.of(2L, 3L))))
                .extracting(Receipt::getTotal)
                .containsOnly(5L);
    }
}
