package dev.pleat.agent.loop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.json.Json;
import dev.pleat.model.ToolSpec;
import dev.pleat.tool.Refusal;
import org.junit.jupiter.api.Test;

class ArgumentCheckTest {
  private static ArgumentCheck requiring(String pattern) {
    ObjectNode schema = Json.object().put("type", "object");
    schema.withObject("/properties/code").put("pattern", pattern);
    return new ArgumentCheck(new ToolSpec("find", "", schema));
  }

  @Test
  void aPatternMatchesAnywhereUnlessItIsAnchored() {
    ObjectNode arguments = Json.object().put("code", "an A-1 part");

    assertThat(requiring("A-\\d").of(arguments)).isEqualTo(arguments);
    assertThatThrownBy(() -> requiring("^A-\\d$").of(arguments))
        .hasMessageContaining("does not match");
  }

  @Test
  void aPatternThatWouldNeverEndIsRefused() {
    assertThatThrownBy(
            () -> requiring("^(.*a){30}$").of(Json.object().put("code", "a".repeat(60) + "!")))
        .isInstanceOf(Refusal.class)
        .hasMessageContaining("too costly");
  }
}
