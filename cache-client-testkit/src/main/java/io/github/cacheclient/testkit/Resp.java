package io.github.cacheclient.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Speaks just enough RESP2 to steer a server, so that the kit depends on no driver under test. */
final class Resp {
    private final Socket socket;
    private final InputStream in;

    Resp(Socket socket) throws IOException {
        this.socket = socket;
        socket.setSoTimeout(Support.PATIENCE_SECONDS * 1000);
        in = new BufferedInputStream(socket.getInputStream());
    }

    @Nullable
    Object call(Object... command) throws IOException {
        StringBuilder request = new StringBuilder("*" + command.length + "\r\n");
        for (Object part : command) {
            String text = part.toString();
            request.append("$" + text.getBytes(UTF_8).length + "\r\n" + text + "\r\n");
        }
        socket.getOutputStream().write(request.toString().getBytes(UTF_8));
        return read();
    }

    private @Nullable Object read() throws IOException {
        int type = in.read();
        String head = line();
        return switch (type) {
            case '+' -> head;
            case ':' -> Long.valueOf(head);
            case '$' -> head.equals("-1") ? null : text(Integer.parseInt(head));
            case '*' -> head.equals("-1") ? null : list(Integer.parseInt(head));
            default -> throw new IllegalStateException(head);
        };
    }

    private String text(int length) throws IOException {
        return new String(in.readNBytes(length + 2), 0, length, UTF_8);
    }

    private List<@Nullable Object> list(int size) throws IOException {
        List<@Nullable Object> items = new ArrayList<>();
        while (items.size() < size) {
            items.add(read());
        }
        return items;
    }

    private String line() throws IOException {
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        for (int next = in.read(); next != '\n'; next = in.read()) {
            if (next < 0) {
                throw new EOFException("Redis closed the connection");
            }
            line.write(next);
        }
        return line.toString(UTF_8).stripTrailing();
    }
}
