package dev.pleat.agent.live;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pleat.model.Chunk;
import java.util.List;
import org.junit.jupiter.api.Test;

class LiveReplyTest {
  private final LiveReply reply = new LiveReply();
  private final StringBuilder buffer = new StringBuilder();

  @Test
  void anotherReplicaReadsTheSameReplyWhateverItsContent() {
    add(
        new Chunk.Reasoning("Think \u001ec"),
        new Chunk.Text("\u001e\u001er"),
        new Chunk.Arguments(0, "find", "{\"q\":"),
        new Chunk.Text(" more"),
        new Chunk.Arguments(0, "find", "1}"),
        new Chunk.Arguments(1, "list", ""));

    assertThat(reply.after(0, 0, "", 0))
        .isEqualTo(
            new LiveReply.Unread(
                "Think \u001ec",
                "\u001e\u001er more",
                List.of(
                    new LiveReply.Call("r7", "find", "{\"q\":1}"),
                    new LiveReply.Call("r8", "list", ""))));
  }

  @Test
  void aReplyOfTextAloneIsBufferedAsThatText() {
    add(new Chunk.Text("One, "), new Chunk.Text("two"));

    assertThat(buffer).hasToString("One, two");
  }

  @Test
  void callsWhosePiecesAreMixedWaitForTheLog() {
    add(
        new Chunk.Arguments(0, "a", "{"),
        new Chunk.Arguments(1, "b", "{"),
        new Chunk.Arguments(0, "a", "}"));

    assertThat(reply.after(0, 0, "", 0).calls())
        .containsExactly(new LiveReply.Call("r7", "a", "{"));
  }

  private void add(Chunk... pieces) {
    for (Chunk piece : pieces) {
      buffer.append(reply.add(piece, 6));
      assertThat(LiveReply.decode(buffer.toString()).after(0, 0, "", 0))
          .isEqualTo(reply.after(0, 0, "", 0));
    }
  }
}
