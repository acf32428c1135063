package io.github.cacheclient.internal.format;

import static io.github.cacheclient.internal.format.Fixtures.TYPES;
import static io.github.cacheclient.internal.format.Fixtures.assertSame;
import static io.github.cacheclient.internal.format.Fixtures.generic;
import static io.github.cacheclient.internal.format.Fixtures.roundTrip;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.baomidou.mybatisplus.annotation.TableField;
import com.baomidou.mybatisplus.annotation.TableId;
import com.baomidou.mybatisplus.annotation.TableName;
import com.baomidou.mybatisplus.core.metadata.IPage;
import com.baomidou.mybatisplus.core.metadata.OrderItem;
import com.baomidou.mybatisplus.extension.activerecord.Model;
import com.baomidou.mybatisplus.extension.plugins.pagination.Page;
import java.lang.reflect.Type;
import java.util.List;
import org.apache.ibatis.executor.loader.ResultLoaderMap;
import org.apache.ibatis.executor.loader.javassist.JavassistProxyFactory;
import org.apache.ibatis.reflection.factory.DefaultObjectFactory;
import org.junit.jupiter.api.Test;

@SuppressWarnings("serial")
class MyBatisPlusEntitiesTest {

    /** The accessors are those that Lombok makes for {@code @Data @Accessors(chain = true)}. */
    @TableName("voucher")
    public static class Voucher extends Model<Voucher> {
        @TableId
        private Long id;

        @TableField(exist = false)
        private Long uId;

        private boolean isActive = true;

        public Long getId() {
            return id;
        }

        public Voucher setId(Long value) {
            id = value;
            return this;
        }

        public Long getUId() {
            return uId;
        }

        public Voucher setUId(Long value) {
            uId = value;
            return this;
        }

        public boolean isActive() {
            return isActive;
        }

        public Voucher setActive(boolean value) {
            isActive = value;
            return this;
        }
    }

    private final Voucher voucher = new Voucher().setId(1L).setUId(2L).setActive(false);
    private final Page<Voucher> page =
            new Page<Voucher>(2, 10, 31).setRecords(List.of(voucher)).addOrder(OrderItem.desc("id"));

    @Test
    void anEntityWithChainedSettersComesBackTheSame() {
        assertSame(roundTrip(Voucher.class, voucher), voucher);
    }

    @Test
    void aPageComesBackWithItsRecordsTypedAndItsTotals() {
        StoredFormat<Page<Voucher>> pages = TYPES.of(generic(Page.class, Voucher.class));
        for (byte[] content : List.of(pages.write(page), TYPES.ofInstance(page).write(page))) {
            Page<Voucher> back =
                    pages.copier(pages.read(content, false)).source().get();
            assertSame(back, page);
            assertThat(back.getRecords().get(0).getUId()).isEqualTo(2L);
            assertThat(back.getPages()).isEqualTo(4);
        }
    }

    @Test
    void thePageInterfaceGivesThePageBackAlsoAsTheBoundOfATypeVariable() throws NoSuchMethodException {
        Type variable = Mapper.class.getMethod("selectPage", IPage.class).getGenericReturnType();
        for (Type type : List.of(generic(IPage.class, Voucher.class), variable)) {
            IPage<Voucher> back = roundTrip(type, page);

            assertThat(back).isExactlyInstanceOf(Page.class);
            assertSame(back, page);
        }
    }

    interface Mapper {
        <P extends IPage<Voucher>> P selectPage(P page);
    }

    @Test
    void aLazyLoadingProxyIsRefused() {
        Object proxy = new JavassistProxyFactory()
                .createProxy(
                        voucher,
                        new ResultLoaderMap(),
                        new org.apache.ibatis.session.Configuration(),
                        new DefaultObjectFactory(),
                        List.of(),
                        List.of());
        assertThatThrownBy(() -> TYPES.of(Voucher.class).write(proxy))
                .hasMessageContaining("MyBatis lazy-loading proxy");
    }
}
