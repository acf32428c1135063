package io.github.cacheclient.values;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.cacheclient.CacheRegion;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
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

    @Test
    void aListInACompanionComesBackAsItself() {
        assertThat(hits(
                        new ParameterizedTypeReference<Cart>() {},
                        () -> new Cart(List.of("tea"), Cart.Companion.getDEFAULT_TAGS())))
                .allSatisfy(cart -> assertThat(cart.getTags()).isSameAs(Cart.Companion.getDEFAULT_TAGS()));
    }

    @Test
    void kotlinsOwnListsAreStillPlainJson() {
        CacheRegion<Integer, Cart> carts = first().region("json:", Cart.class);
        carts.put(1, Cart.Companion.empty());

        assertThat(carts.getIfPresent(1)).isEqualTo(Cart.Companion.empty());
    }

    @ParameterizedTest
    @ValueSource(strings = {"auto:", "binary:"})
    void anObjectThatALoaderFillsIsLoadedAgainOnceItHoldsOtherData(String prefix) {
        CacheRegion<Integer, Rates> rates = first().region(prefix, Rates.class);

        for (int cents : new int[] {-110, -110, -110, -120, -110}) {
            assertThat(rates.get(cents, Rates.INSTANCE::load).getEuro()).isEqualTo(cents);
            awaitStored(prefix + cents);
        }
        assertThat(rates.getIfPresent(-110)).isSameAs(Rates.INSTANCE);
        assertThat(rates.getIfPresent(-120)).isNull();
    }
}
