package io.github.cacheclient.sample.shop;

import jakarta.validation.constraints.Digits;
import jakarta.validation.constraints.NotBlank;
import jakarta.validation.constraints.NotNull;
import jakarta.validation.constraints.PositiveOrZero;
import jakarta.validation.constraints.Size;
import java.math.BigDecimal;

/** The body of a request that adds or updates a shop. */
record ShopForm(
        @NotBlank @Size(max = 100) String name,
        @NotNull Long typeId,
        @NotBlank @Size(max = 200) String address,

        @NotNull @PositiveOrZero @Digits(integer = 6, fraction = 2)
        BigDecimal averagePrice) {}
