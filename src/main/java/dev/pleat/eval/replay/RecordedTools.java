package dev.pleat.eval.replay;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.eval.recording.Recording;
import dev.pleat.json.Json;
import dev.pleat.model.ToolCall;
import dev.pleat.model.ToolSpec;
import dev.pleat.tool.Invocation;
import dev.pleat.tool.Outcome;
import dev.pleat.tool.Refusal;
import dev.pleat.tool.Tool;
import dev.pleat.tool.Traits;
import io.smallrye.mutiny.Uni;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Tools that give the recorded results of the latest reply's calls. */
final class RecordedTools {
  private static final Pattern READS = Pattern.compile("get|list|search|read|calculate|think");

  private record Due(String tool, JsonNode arguments, String result) {}

  private final List<Due> due = new ArrayList<>();
  private int notRun;

  private record Recorded(ToolSpec spec, Traits traits, RecordedTools all) implements Tool {
    @Override
    public Uni<Outcome> run(Invocation call) {
      return Uni.createFrom().item(() -> all.result(spec.name(), call.arguments()));
    }
  }

  /** A tool is taken to be repeatable if its name starts like that of one that only reads. */
  Map<String, Tool> of(List<ToolSpec> specs) {
    Map<String, Tool> tools = new LinkedHashMap<>();
    for (ToolSpec spec : specs) {
      Traits traits = READS.matcher(spec.name()).lookingAt() ? Traits.READS : Traits.WRITES;
      tools.put(spec.name(), new Recorded(spec, traits, this));
    }
    return tools;
  }

  /** Makes this step's results the ones to give. */
  synchronized void expect(Recording.Step step) {
    notRun += due.size();
    due.clear();
    for (int index = 0; index < step.results().size(); index++) {
      ToolCall call = step.reply().calls().get(index);
      JsonNode arguments = withoutNulls(Json.parse(call.arguments()).orElseThrow());
      due.add(new Due(call.name(), arguments, step.results().get(index)));
    }
  }

  /** How many recorded calls the strategy did not run. */
  synchronized int notRun() {
    return notRun + due.size();
  }

  private synchronized Outcome result(String tool, JsonNode arguments) {
    JsonNode wanted = withoutNulls(arguments.deepCopy());
    Due call =
        due.stream()
            .filter(each -> each.tool().equals(tool) && each.arguments().equals(wanted))
            .findFirst()
            .orElseThrow(() -> Refusal.invalid("This call is not in the recording."));
    due.remove(call);
    return Outcome.text(call.result());
  }

  /** The engine drops null arguments that a schema does not allow. */
  private static JsonNode withoutNulls(JsonNode json) {
    if (json instanceof ObjectNode object) {
      object.removeNulls();
    }
    json.forEach(RecordedTools::withoutNulls);
    return json;
  }
}
