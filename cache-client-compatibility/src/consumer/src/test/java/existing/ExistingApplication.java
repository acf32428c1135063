package existing;

import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import org.springframework.beans.BeanWrapperImpl;
import org.springframework.beans.DirectFieldAccessor;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.context.ApplicationContext;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.core.RedisTemplate;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerAdapter;

/** Leaves everything to Boot, and knows nothing of CacheClient. */
@EnableAutoConfiguration
@EnableCaching
@RestController
public class ExistingApplication {

    public record Opening(LocalDateTime firstDay, Long shopId, String note) {}

    @GetMapping("/opening")
    Opening opening() {
        return new Opening(LocalDateTime.of(2020, 1, 2, 3, 4), 7L, null);
    }

    /** Lists what Boot chose for it. */
    public List<String> describe(ApplicationContext context) {
        List<String> lines = new ArrayList<>();
        context.getBeansOfType(Object.class).forEach((name, bean) -> {
            if (bean instanceof CacheManager
                    || bean instanceof Executor
                    || bean.getClass().getName().matches(".*\\.(Object|Json)Mapper")) {
                lines.add(name + " " + bean.getClass());
            }
            if (bean instanceof RedisTemplate<?, ?> template) {
                lines.add(name + " " + template.getKeySerializer().getClass()
                        + template.getValueSerializer().getClass());
            }
        });
        lines.sort(null);
        context.getBean(RequestMappingHandlerAdapter.class)
                .getMessageConverters()
                .forEach(converter -> lines.add(converter.getClass().getName()));
        // By name, because this class is also compiled where there is no Lettuce.
        Object redis = new BeanWrapperImpl(context.getBean(RedisConnectionFactory.class))
                .getPropertyValue("clientConfiguration");
        for (String setting :
                List.of("timeout", "readFrom", "clientOptions.autoReconnect", "clientOptions.disconnectedBehavior")) {
            lines.add(setting + " " + new DirectFieldAccessor(redis).getPropertyValue(setting));
        }
        return lines;
    }
}
