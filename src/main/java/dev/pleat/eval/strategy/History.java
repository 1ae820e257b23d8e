package dev.pleat.eval.strategy;

import dev.pleat.eval.measure.Tokenizer;
import dev.pleat.model.Message;
import dev.pleat.model.Prompt;
import dev.pleat.model.ToolSpec;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The messages of a {@link PlainLoop}. As under Pleat, the first request, the current one and
 * results that the model has not seen never leave.
 */
final class History {
  private static final String MASK = "[An old result, left out.]";

  /** A user's message, or a reply with the results of its calls. */
  record Item(int turn, List<Message> messages) {
    boolean isRequest() {
      return messages.get(0) instanceof Message.User;
    }
  }

  private final Tokenizer tokenizer = Tokenizer.cl100k();
  private final String system;
  private final List<ToolSpec> tools;
  private final int replyTokens;
  private final List<Item> items = new ArrayList<>();
  private String summary = "";
  private int turn;

  History(String system, List<ToolSpec> tools, int replyTokens) {
    this.system = system;
    this.tools = tools;
    this.replyTokens = replyTokens;
  }

  void addRequest(String text) {
    items.add(new Item(++turn, List.of(new Message.User(text))));
  }

  void addStep(Message.Assistant reply, List<Message> results) {
    items.add(new Item(turn, Stream.concat(Stream.of(reply), results.stream()).toList()));
  }

  Prompt prompt() {
    List<Message> messages = new ArrayList<>();
    items.forEach(item -> messages.addAll(item.messages()));
    if (!summary.isEmpty()) {
      // Many chat templates need the speakers to alternate.
      if (messages.size() > 1 && messages.get(1) instanceof Message.User) {
        messages.add(1, new Message.Assistant(summary, List.of(), null));
      } else {
        messages.set(0, new Message.User(messages.get(0).text() + "\n\n" + summary));
      }
    }
    return new Prompt(Prompt.Purpose.WORK, system, tools, messages, replyTokens);
  }

  int tokens() {
    return tokenizer.count(prompt());
  }

  /** The text that stands for the items that have left; empty if there is none. */
  String summary() {
    return summary;
  }

  void summarise(String text) {
    summary = text;
  }

  /** The oldest items that together save this many tokens. An earlier turn leaves whole. */
  List<Item> oldest(int tokens) {
    List<Item> leaving = new ArrayList<>();
    int wanted = tokens;
    // The last item is the current request, or has results that the model has not seen.
    for (Item item : items.subList(1, Math.max(1, items.size() - 1))) {
      boolean current = item.turn() == turn;
      if (wanted <= 0 && (leaving.isEmpty() || current || item.isRequest())) {
        break;
      }
      if (!current || !item.isRequest()) {
        leaving.add(item);
        wanted -= item.messages().stream().mapToInt(tokenizer::count).sum();
      }
    }
    return leaving;
  }

  /** Removes these very items, and no others that are equal to them. */
  void remove(List<Item> leaving) {
    Set<Item> gone = Collections.newSetFromMap(new IdentityHashMap<>());
    gone.addAll(leaving);
    items.removeIf(gone::contains);
  }

  /** Replaces the results of all but the latest steps with a short note. */
  void maskAllBut(int steps) {
    int kept = 0;
    for (int index = items.size() - 1; index >= 0; index--) {
      Item item = items.get(index);
      if (item.messages().size() > 1 && ++kept > steps) {
        items.set(
            index, new Item(item.turn(), item.messages().stream().map(this::masked).toList()));
      }
    }
  }

  private Message masked(Message message) {
    if (!(message instanceof Message.ToolResult result)) {
      return message;
    }
    Message note = new Message.ToolResult(result.callId(), result.tool(), MASK, result.failed());
    return tokenizer.count(note) < tokenizer.count(result) ? note : result;
  }
}
