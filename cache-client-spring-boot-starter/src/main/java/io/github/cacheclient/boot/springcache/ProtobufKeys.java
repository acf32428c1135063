package io.github.cacheclient.boot.springcache;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.MessageLite;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Base64;

/** Writes protobuf's objects by their content, since their fields change form when they are read or serialized. */
final class ProtobufKeys {
    private ProtobufKeys() {}

    static boolean handles(Object part) {
        return part instanceof MessageLite || part instanceof ByteString;
    }

    static String write(Object part) {
        if (part instanceof ByteString bytes) {
            return "bytes(" + Base64.getEncoder().encodeToString(bytes.toByteArray()) + ")";
        }
        MessageLite message = (MessageLite) part;
        byte[] bytes = new byte[message.getSerializedSize()];
        CodedOutputStream out = CodedOutputStream.newInstance(bytes);
        out.useDeterministicSerialization(); // It sorts the entries of maps.
        try {
            message.writeTo(out);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        return part.getClass().getName() + "(" + Base64.getEncoder().encodeToString(bytes) + ")";
    }
}
