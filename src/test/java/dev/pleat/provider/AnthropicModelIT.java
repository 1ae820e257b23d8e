package dev.pleat.provider;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.pleat.model.Chunk;
import dev.pleat.model.Message;
import dev.pleat.model.Model;
import dev.pleat.model.Prompt;
import dev.pleat.model.Reply;
import dev.pleat.model.ToolCall;
import dev.pleat.provider.anthropic.AnthropicModel;
import dev.pleat.testing.ModelServer;
import io.smallrye.mutiny.Multi;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class AnthropicModelIT extends ModelContract {
  AnthropicModelIT() {
    super(ModelServer.Api.ANTHROPIC, AnthropicModel::new);
  }

  /** The server refuses a request with any thinking block whose prefix has changed. */
  @Test
  void noEditOfHistoryGetsAThinkingBlockRefusedAndNoneIsDroppedWithoutOne() {
    Model model = model();
    server().answerWith(ModelServer.model(AnthropicModelIT::thinkAndCall));
    for (int seed = 0; seed < 6; seed++) {
      Random random = new Random(seed);
      List<Message> history = new ArrayList<>(List.of(new Message.User("Begin")));
      String system = "Phase 0";
      for (int step = 0; step < 15; step++) {
        int edit = step == 0 ? -1 : random.nextInt(9);
        int at = 1 + 2 * random.nextInt(Math.max(1, history.size() / 2));
        switch (edit) {
          case 0 -> system = "Phase " + step;
          case 1 -> history.subList(1, at).clear();
          case 2 -> history.set(at + 1, shrunk((Message.ToolResult) history.get(at + 1)));
          case 3 -> history.set(at, withoutOpaque((Message.Assistant) history.get(at)));
          default -> {}
        }

        Reply reply =
            reply(
                model,
                new Prompt(HELLO.purpose(), system, HELLO.tools(), List.copyOf(history), 500));

        if (edit > 3) {
          List<Prompt> prompts = server().prompts();
          List<Message> seen = prompts.get(prompts.size() - 1).messages();
          assertThat(seen)
              .startsWith(prompts.get(prompts.size() - 2).messages().toArray(Message[]::new));
          assertThat(((Message.Assistant) seen.get(seen.size() - 2)).opaque()).isNotNull();
        }
        history.add(new Message.Assistant(reply.text(), reply.calls(), reply.opaque()));
        history.add(
            new Message.ToolResult(reply.calls().get(0).id(), "find", "Rows " + step, false));
      }
    }
    assertThat(server().refusals()).isEmpty();
  }

  @Test
  void theLatestThinkingGoesBackAlthoughAllEarlierThinkingWasDropped() {
    Model model = model();
    server().answerWith(ModelServer.model(AnthropicModelIT::thinkAndCall));
    List<Message> history = new ArrayList<>(List.of(new Message.User("Begin")));
    for (int step = 0; step < 5; step++) {
      Reply reply = reply(model, prompt(history.toArray(Message[]::new)));
      history.replaceAll(each -> each instanceof Message.Assistant old ? withoutOpaque(old) : each);
      history.add(new Message.Assistant(reply.text(), reply.calls(), reply.opaque()));
      history.add(new Message.ToolResult(reply.calls().get(0).id(), "find", "[]", false));
    }

    assertThat(server().refusals()).isEmpty();
    assertThat(server().requests())
        .extracting(request -> request.body().findValues("signature").size())
        .containsExactly(0, 1, 1, 1, 1);
  }

  @Test
  void aServerThatRefusesTheBearerTokenGetsTheOlderHeader() {
    server().answerOnce(response -> response.setStatusCode(401).end("x-api-key is required"));

    failure(model());

    assertThat(server().requests())
        .extracting(request -> request.headers().get("x-api-key"))
        .containsExactly(null, ModelServer.KEY);
  }

  private static Multi<Chunk> thinkAndCall(Prompt prompt) {
    String id = UUID.randomUUID().toString();
    List<ToolCall> calls = List.of(new ToolCall(id, "find", "{ \"q\": \"x\" }"));
    return Multi.createFrom().item(new Reply("On it.", calls, TextNode.valueOf(id), false, null));
  }

  private static Message shrunk(Message.ToolResult result) {
    return new Message.ToolResult(result.callId(), result.tool(), "[cleared]", false);
  }

  private static Message withoutOpaque(Message.Assistant reply) {
    return new Message.Assistant(reply.text(), reply.calls(), null);
  }
}
