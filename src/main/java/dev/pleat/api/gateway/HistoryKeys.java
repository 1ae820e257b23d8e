package dev.pleat.api.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.pleat.context.Digest;
import dev.pleat.context.Replies;
import dev.pleat.json.Json;
import dev.pleat.model.Message;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;

/**
 * A key for each beginning of a tidied history. It depends on what was said and by whom, and not on
 * ids, reasoning, instructions or the spacing of arguments, which callers change.
 */
final class HistoryKeys {
  private final List<String> keys = new ArrayList<>();

  /** No two scopes share a key. */
  HistoryKeys(List<String> scope, List<Message> messages) {
    keys.add(hash(scope));
    messages.forEach(message -> keys.add(after(message)));
  }

  /** The key of the first so many messages. */
  String of(int count) {
    return keys.get(count);
  }

  String ofAll() {
    return keys.get(keys.size() - 1);
  }

  /** The key of all the messages and one more. */
  String after(Message message) {
    List<String> parts = new ArrayList<>(List.of(ofAll()));
    if (message instanceof Message.Assistant reply) {
      parts.addAll(List.of("assistant", reply.text().strip()));
      reply
          .calls()
          .forEach(
              call ->
                  parts.addAll(
                      List.of(
                          call.name(),
                          Digest.sorted(
                              Replies.arguments(call.arguments()).orElseGet(Json::object)))));
    } else {
      parts.addAll(List.of(message instanceof Message.User ? "user" : "result", message.text()));
      message.media().forEach(file -> parts.add(requireNonNull(file.data())));
    }
    return hash(parts);
  }

  static String hash(List<String> parts) {
    try {
      MessageDigest digest = MessageDigest.getInstance("SHA-256");
      for (String part : parts) {
        digest.update((part.length() + ":").getBytes(UTF_8));
        digest.update(part.getBytes(UTF_8));
      }
      return HexFormat.of().formatHex(digest.digest(), 0, 20);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }
}
