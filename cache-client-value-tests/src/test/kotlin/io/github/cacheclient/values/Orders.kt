package io.github.cacheclient.values

data class Customer(val name: String, val tags: List<String> = emptyList(), val nickname: String? = null)

sealed class Payment {
    object Free : Payment()

    data object Pending : Payment()

    data class Card(val cents: Long) : Payment()
}

class Level private constructor(val rank: Int) {
    companion object {
        val GOLD = Level(1)
    }
}

@JvmInline value class OrderId(val value: Long)

data class Order(val id: OrderId, val customer: Customer, val payments: List<Payment>, val level: Level, val at: Pair<Int, Int>)

class Receipt(val lines: List<Long>) {
    val total by lazy { lines.sum() }
}

object Orders {
    fun order() = Order(OrderId(1), Customer("Lu"), listOf(Payment.Free, Payment.Pending, Payment.Card(1999)), Level.GOLD, 1 to 2)

    fun describe(payment: Payment) =
        when (payment) {
            Payment.Free -> "free"
            Payment.Pending -> "pending"
            is Payment.Card -> "card ${payment.cents}"
        }
}

object Rates {
    var euro = 0

    fun load(cents: Int) = apply { euro = cents }
}

data class Cart(val items: List<String>, val tags: List<String> = DEFAULT_TAGS) {
    companion object {
        val DEFAULT_TAGS = listOf("new", "web")

        fun empty() = Cart(emptyList(), buildList { add("app") })
    }
}
