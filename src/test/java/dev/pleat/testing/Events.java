package dev.pleat.testing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.model.Chunk;
import dev.pleat.model.Reply;
import dev.pleat.model.ToolCall;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/** Writes one reply as the events of one API. The whole reply supplies what no piece has. */
abstract class Events {
  final StringBuilder out = new StringBuilder();
  private final List<Integer> argumentsSent = new ArrayList<>();
  private int textSent;
  private boolean reasoned;

  abstract void text(String piece);

  abstract void reasoning(String piece);

  abstract void startCall(int index, String id, String tool);

  abstract void arguments(Chunk.Arguments piece);

  abstract void finish(Reply reply);

  abstract void error(JsonNode error);

  /** What goes on the wire for a chunk. */
  final String of(Chunk chunk) {
    if (chunk instanceof Chunk.Text piece) {
      addText(piece.text());
    } else if (chunk instanceof Chunk.Reasoning piece) {
      reasoned = true;
      reasoning(piece.text());
    } else if (chunk instanceof Chunk.Arguments piece) {
      addArguments("call_" + UUID.randomUUID().toString().substring(0, 8), piece);
    } else {
      addRest((Reply) chunk);
    }
    return take();
  }

  final String ofError(JsonNode error) {
    error(error);
    return take();
  }

  final void event(String type, ObjectNode fields) {
    out.append("event: " + type + "\ndata: " + fields.put("type", type) + "\n\n");
  }

  private void addRest(Reply reply) {
    if (reply.opaque() != null && !reasoned) {
      halves(reply.opaque().asText()).forEach(this::reasoning);
    }
    addText(reply.text().substring(textSent));
    for (int i = Math.max(0, argumentsSent.size() - 1); i < reply.calls().size(); i++) {
      ToolCall call = reply.calls().get(i);
      int sent = i < argumentsSent.size() ? argumentsSent.get(i) : 0;
      for (String piece : halves(call.arguments().substring(sent))) {
        addArguments(call.id(), new Chunk.Arguments(i, call.name(), piece));
      }
    }
    finish(reply);
  }

  private void addText(String piece) {
    if (!piece.isEmpty()) {
      textSent += piece.length();
      text(piece);
    }
  }

  private void addArguments(String id, Chunk.Arguments piece) {
    if (piece.call() == argumentsSent.size()) {
      argumentsSent.add(0);
      startCall(piece.call(), id, piece.tool());
    }
    argumentsSent.set(piece.call(), argumentsSent.get(piece.call()) + piece.text().length());
    arguments(piece);
  }

  /** Cuts text in two, as it never arrives in one piece. */
  private static List<String> halves(String text) {
    int middle = text.offsetByCodePoints(0, text.codePointCount(0, text.length()) / 2);
    return List.of(text.substring(0, middle), text.substring(middle));
  }

  private String take() {
    String events = out.toString();
    out.setLength(0);
    return events;
  }
}
