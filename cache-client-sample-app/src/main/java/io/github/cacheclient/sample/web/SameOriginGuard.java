package io.github.cacheclient.sample.web;

import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Locale;
import java.util.Set;
import org.springframework.http.HttpHeaders;
import org.springframework.stereotype.Component;
import org.springframework.web.filter.OncePerRequestFilter;

/**
 * Keeps other web pages out. The sample has no login, and listening on loopback does not stop a page that is open in
 * the user's browser from sending requests here.
 */
@Component
final class SameOriginGuard extends OncePerRequestFilter {
    private static final Set<String> LOOPBACK_NAMES = Set.of("localhost", "127.0.0.1", "[::1]");

    @Override
    protected void doFilterInternal(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        // Browsers send Origin with every request but a GET or HEAD, and those change nothing here. curl sends none.
        String origin = request.getHeader(HttpHeaders.ORIGIN);
        if (origin != null && !origin.equalsIgnoreCase("http://" + request.getHeader(HttpHeaders.HOST))) {
            refuse(response, "Pages of other sites may not call the sample.");
        } else if (!LOOPBACK_NAMES.contains(request.getServerName().toLowerCase(Locale.ROOT))) {
            // A site that points its own name at 127.0.0.1 passes the check above.
            refuse(response, "Address the sample as localhost or 127.0.0.1.");
        } else {
            response.setHeader("Content-Security-Policy", "default-src 'self'; frame-ancestors 'none'");
            chain.doFilter(request, response);
        }
    }

    private static void refuse(HttpServletResponse response, String reason) throws IOException {
        response.setStatus(HttpServletResponse.SC_FORBIDDEN);
        response.setContentType("text/plain");
        response.getWriter().println(reason);
    }
}
