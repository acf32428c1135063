package adopters;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs a test with the bridge off, which shows what the application did before, and then with it on. */
@Retention(RetentionPolicy.RUNTIME)
@ParameterizedTest(name = "bridge {0}")
@ValueSource(booleans = {false, true})
public @interface BridgeOffAndOn {}
