package dev.pleat.api.gateway;

import com.fasterxml.jackson.databind.node.ObjectNode;

/**
 * Writes one answer in one API's form: whole, or as server-sent events. A stream is its start, any
 * reasoning, any text, and then its end or its failure.
 */
interface AnswerFormat {
  ObjectNode whole(Answer answer);

  String start();

  String reasoning(String piece);

  String text(String piece);

  /** The calls and the usage. The reasoning and the text have been streamed. */
  String end(Answer answer);

  String failure(ApiError error);

  /** An event that is named after its type. */
  static String named(ObjectNode event) {
    return "event: " + event.path("type").asText() + "\ndata: " + event + "\n\n";
  }
}
