package io.github.cacheclient.sample.web;

import static java.util.stream.Collectors.joining;

import io.github.cacheclient.CacheOverloadException;
import java.util.Arrays;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.ProblemDetail;
import org.springframework.http.ResponseEntity;
import org.springframework.http.converter.HttpMessageNotReadableException;
import org.springframework.web.bind.MethodArgumentNotValidException;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.RestControllerAdvice;
import org.springframework.web.method.annotation.HandlerMethodValidationException;
import org.springframework.web.method.annotation.MethodArgumentTypeMismatchException;
import tools.jackson.databind.DatabindException;
import tools.jackson.databind.exc.UnrecognizedPropertyException;

/** Answers an overload with 503, and names the field at fault in a 400. Boot's own handler answers the rest. */
@RestControllerAdvice
@Order(Ordered.HIGHEST_PRECEDENCE)
class ErrorAnswers {
    @ExceptionHandler
    ResponseEntity<ProblemDetail> overloaded(CacheOverloadException overload) {
        return ResponseEntity.of(
                        ProblemDetail.forStatusAndDetail(HttpStatus.SERVICE_UNAVAILABLE, overload.getMessage()))
                .header(HttpHeaders.RETRY_AFTER, "1")
                .build();
    }

    @ExceptionHandler
    ProblemDetail invalidBody(MethodArgumentNotValidException invalid) {
        return badRequest(
                invalid.getFieldErrors().stream().map(error -> error.getField() + ": " + error.getDefaultMessage()));
    }

    @ExceptionHandler
    ProblemDetail invalidParameter(HandlerMethodValidationException invalid) {
        return badRequest(invalid.getParameterValidationResults().stream()
                .flatMap(result -> result.getResolvableErrors().stream()
                        .map(error ->
                                result.getMethodParameter().getParameterName() + ": " + error.getDefaultMessage())));
    }

    @ExceptionHandler
    ProblemDetail unreadableParameter(MethodArgumentTypeMismatchException mismatch) {
        return badRequest(Stream.of(mismatch.getName() + ": expected " + expected(mismatch.getRequiredType())));
    }

    @ExceptionHandler
    ProblemDetail unreadableBody(HttpMessageNotReadableException unreadable) {
        if (unreadable.getCause() instanceof DatabindException cause
                && !cause.getPath().isEmpty()) {
            String problem = cause instanceof UnrecognizedPropertyException ? "no such field" : "wrong type of value";
            return badRequest(Stream.of(cause.getPath().get(0).getPropertyName() + ": " + problem));
        }
        return badRequest(Stream.of("The body must be one JSON object, of at most 16,000 characters"));
    }

    /** Every parameter here is an enum or a whole number. */
    private static String expected(@Nullable Class<?> type) {
        if (type == null || !type.isEnum()) {
            return "a whole number";
        }
        return Arrays.stream(type.getEnumConstants())
                .map(choice -> choice.toString().toLowerCase(Locale.ROOT).replace('_', '-'))
                .collect(joining(", ", "one of ", ""));
    }

    private static ProblemDetail badRequest(Stream<String> problems) {
        return ProblemDetail.forStatusAndDetail(
                HttpStatus.BAD_REQUEST, problems.sorted().collect(joining("; ")));
    }
}
