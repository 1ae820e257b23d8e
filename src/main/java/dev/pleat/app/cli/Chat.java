package dev.pleat.app.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.json.Json;
import dev.pleat.text.Excerpt;
import java.io.Console;
import java.util.Locale;
import java.util.UUID;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/**
 * Streams one turn in the terminal. The agent's words go to standard output, and all else to
 * standard error.
 */
@Command(name = "chat", description = "Streams one turn from a running server.")
final class Chat implements Callable<Integer> {
  @Mixin Remote server = new Remote();

  @Parameters(
      arity = "0..1",
      paramLabel = "TEXT",
      description = "The message. Leave it out to answer a waiting approval.")
  String text = "";

  @Option(
      names = "--agent",
      description = "The agent of a new thread. Default: the server's first.")
  String agent = "";

  @Option(names = "--thread", description = "The thread to carry on. Default: a new one.")
  String thread = UUID.randomUUID().toString().substring(0, 8);

  @Option(
      names = "--approve",
      description = "Approves whatever the agent asks to do, without asking you.")
  boolean approve;

  private final String messageId = UUID.randomUUID().toString();
  private boolean midLine;

  @Override
  public Integer call() throws InterruptedException {
    String path =
        "/v1/threads/" + Remote.escaped(thread) + "/ws?synced=true&agent=" + Remote.escaped(agent);
    try (Socket socket = Socket.open(server, path)) {
      JsonNode interrupts = skipHistory(socket);
      System.err.println("Thread " + thread);
      if (text.isBlank()) {
        if (interrupts.isEmpty()) {
          throw new Failure(
              "Nothing in this thread is waiting for approval. Give a message to send.");
        }
        return answer(interrupts, socket) ? follow(socket, true) : 0;
      }
      if (!interrupts.isEmpty()) {
        throw new Failure(
            "This thread is waiting for an approval. Answer it first: pleat chat --thread "
                + thread);
      }
      socket.send(Json.object().put("type", "message").put("id", messageId).put("text", text));
      return follow(socket, false);
    }
  }

  /** Reads the thread so far, and gives the approval requests that are still open. */
  private static JsonNode skipHistory(Socket socket) throws InterruptedException {
    JsonNode interrupts = Json.array();
    for (JsonNode frame = socket.next(); !type(frame).equals("synced"); frame = socket.next()) {
      if (type(frame).startsWith("RUN_")) {
        interrupts = frame.at("/outcome/interrupts");
      } else if (type(frame).equals("error") && !frame.has("metadata")) {
        throw new Failure(frame.path("message").asText());
      }
    }
    return interrupts;
  }

  private int follow(Socket socket, boolean begun) throws InterruptedException {
    boolean mine = begun;
    while (true) {
      JsonNode frame = socket.next();
      mine |= frame.at("/input/messages/0/id").asText().equals(messageId);
      if (type(frame).equals("error") || (mine && type(frame).equals("RUN_ERROR"))) {
        throw new Failure(Remote.printable(frame.path("message").asText()));
      }
      if (mine && type(frame).equals("RUN_FINISHED")) {
        JsonNode interrupts = frame.at("/outcome/interrupts");
        if (interrupts.isEmpty() || !answer(interrupts, socket)) {
          return 0;
        }
      } else if (mine && frame.path("name").asText().equals("pleat.retry")) {
        showRetry(frame.path("value"));
      } else if (mine && !frame.has("subagentRunId")) {
        show(frame);
      }
    }
  }

  private void show(JsonNode frame) {
    switch (type(frame)) {
      case "TEXT_MESSAGE_CONTENT" -> {
        System.out.print(Remote.printable(frame.path("delta").asText()));
        System.out.flush();
        midLine = true;
      }
      case "TEXT_MESSAGE_END" -> endLine();
      case "MESSAGES_SNAPSHOT" -> note("(That reply broke off, and is withdrawn.)");
      case "STEP_STARTED" -> note("== " + frame.path("stepName").asText());
      case "TOOL_CALL_START" -> note("   " + frame.path("toolCallName").asText());
      case "TOOL_CALL_RESULT" -> {
        if (frame.at("/metadata/pleat/failed").asBoolean()) {
          note("   failed: " + Excerpt.of(frame.path("content").asText(), 200));
        }
      }
      case "CUSTOM" -> {
        if (frame.at("/value/tokensAfter").isNumber()) {
          String what = frame.path("name").asText().replace("pleat.", "");
          note(
              String.format(
                  Locale.ROOT,
                  "   %s: %,d -> %,d tokens",
                  what,
                  frame.at("/value/tokensBefore").asInt(),
                  frame.at("/value/tokensAfter").asInt()));
        }
      }
      default -> {}
    }
  }

  private void showRetry(JsonNode retry) {
    long seconds = (retry.path("delay").asLong() + 999) / 1000;
    note("   " + retry.path("cause").asText());
    note(
        "   Attempt %d, on the model %s, %s."
            .formatted(
                retry.path("attempt").asInt(),
                retry.path("model").asText(),
                seconds == 0 ? "now" : "in " + seconds + " s"));
  }

  /** False if there is nobody to ask, so that the request stays open. */
  @SuppressWarnings(
      "SystemConsoleNull") // It is null without a terminal on Java 17 to 21, and from 25.
  private boolean answer(JsonNode interrupts, Socket socket) {
    Console console = System.console();
    ObjectNode resume = Json.object().put("type", "resume");
    for (JsonNode interrupt : interrupts) {
      note("Approval needed: " + interrupt.path("message").asText());
      note(
          "   "
              + interrupt.at("/metadata/pleat/tool").asText()
              + " "
              + interrupt.at("/metadata/pleat/arguments"));
      interrupt
          .at("/metadata/pleat/constraints")
          .forEach(rule -> note("   Constraint: " + rule.path("quote").asText()));
      String reply = approve ? "y" : null;
      if (reply == null && console != null) {
        reply = console.readLine("Approve? Type y, n, or what to change: ");
      }
      if (reply == null) {
        note("Nothing has been done yet. To approve: pleat chat --thread " + thread + " --approve");
        return false;
      }
      ObjectNode answer =
          resume
              .withArrayProperty("resume")
              .addObject()
              .put("interruptId", interrupt.path("id").asText())
              .put("status", "resolved");
      ObjectNode payload =
          answer.putObject("payload").put("approved", reply.strip().matches("(?i)y|yes"));
      if (!reply.strip().matches("(?i)y|yes|n|no|")) {
        payload.put("comment", reply);
      }
    }
    socket.send(resume);
    return true;
  }

  private static String type(JsonNode frame) {
    return frame.path("type").asText();
  }

  private void endLine() {
    if (midLine) {
      System.out.println();
      midLine = false;
    }
  }

  /** A tool call can start while the reply's text is still open. */
  private void note(String line) {
    endLine();
    System.err.println(Remote.printable(line));
  }
}
