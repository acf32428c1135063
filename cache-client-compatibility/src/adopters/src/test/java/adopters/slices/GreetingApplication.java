package adopters.slices;

import org.springframework.boot.autoconfigure.SpringBootApplication;

/** Has a service that injects the client. */
@SpringBootApplication
class GreetingApplication {}
