package dev.pleat.connector;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pleat.connector.agentfile.AgentFile;
import dev.pleat.json.Json;
import dev.pleat.thread.Pointer;
import dev.pleat.tool.Agent;
import dev.pleat.tool.Agents;
import dev.pleat.tool.Briefing;
import dev.pleat.tool.Budget;
import dev.pleat.tool.Outcome;
import dev.pleat.tool.Phase;
import dev.pleat.tool.Policy;
import dev.pleat.tool.Resources;
import dev.pleat.tool.Tool;
import dev.pleat.tool.Toolbox;
import dev.pleat.tool.Traits;
import dev.pleat.tool.TypedTool;
import io.smallrye.mutiny.Uni;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class AgentReaderTest {
  private static final String SAMPLE =
      """
      id: cafe
      instructions: |
        Serve the café.
        Be brief.
      phases:
        one: {tools: [look]}
      """;

  @TempDir Path path;
  private AgentFolder folder;

  record None() {}

  record Heading(String title) implements Briefing {
    @Override
    public Uni<String> text(String user) {
      return Uni.createFrom().item("");
    }
  }

  @BeforeEach
  void offerTwoToolboxes() {
    folder = new AgentFolder(path);
    folder.toolboxes.add(
        new Toolbox(
            List.of(tool("look", Traits.READS), tool("launch", Traits.WRITES.withApproval())),
            Map.of("shop", new Heading("Shop")),
            Optional.of(holding("seg-1"))));
    folder.toolboxes.add(
        new Toolbox(
            List.of(tool("remember", Traits.WRITES)),
            Map.of("facts", new Heading("Facts")),
            Optional.of(holding("doc-1"))));
  }

  @AfterEach
  void close() {
    folder.close();
  }

  @Test
  void anAgentAndItsPhasesNameOneModelOrSeveral() {
    Agent agent = folder.read("model: [strong, default]\nphases: {a: {model: fast}, b: {}}");

    assertThat(agent.withRules(List.of()).models()).containsExactly("strong", "default");
    assertThat(agent.phases()).map(Phase::models).containsExactly(List.of("fast"), List.of());
    assertThat(folder.read("").models()).isEmpty();
    folder.mistakeIn("model: []").contains("model: This is empty");
  }

  @Test
  void phasesKeepTheirOrderAndTakeTheirPurposeFromTheirFirstSentence() {
    Agent agent =
        folder.read(
            """
            builtins: [remember]
            phases:
              one: {instructions: Look at v1.2 first. Then think., tools: [look, recall, delegate]}
              two: {purpose: Send it., tools: [launch, remember], requires: [look]}
            """);

    assertThat(agent.start()).isEqualTo("one");
    assertThat(agent.phases())
        .containsExactly(
            new Phase(
                "one",
                "Look at v1.2 first.",
                "Look at v1.2 first. Then think.",
                List.of("look"),
                List.of()),
            new Phase("two", "Send it.", "", List.of("launch"), List.of("look")));
    assertThat(agent.extras()).containsExactly("remember", "delegate");
    assertThat(agent.tools()).containsOnlyKeys("look", "launch", "remember");
    assertThat(agent.policy()).isEqualTo(Policy.DEFAULT);
  }

  @Test
  void aFileWithoutPhasesIsAChatAgentWithAllItsTools() {
    Agent agent =
        folder.read(
            """
            tools:
              look: {}
              find: {description: Finds., http: {url: "http://127.0.0.1:1/find"}}
            """);

    assertThat(agent.start()).isEqualTo(Agent.ONLY_PHASE);
    assertThat(agent.phase(Agent.ONLY_PHASE).orElseThrow().tools()).containsExactly("look", "find");
    assertThat(agent.tools().get("find").traits()).isEqualTo(Traits.WRITES);
    assertThat(agent.tools().get("look").traits()).isEqualTo(Traits.READS);
  }

  @Test
  void traitsAndPolicyComeFromTheFile() {
    Agent agent =
        folder.read(
            """
            history: trim
            max_steps: 7
            budget: {tool_results: 500, reply: 900}
            tools:
              look: {keep: [id], approval: true, repeatable: false, transient: true, timeout: 250ms}
            """);

    assertThat(agent.tools().get("look").traits())
        .isEqualTo(new Traits(false, true, true, false, List.of("id"), Duration.ofMillis(250)));
    assertThat(agent.policy())
        .isEqualTo(
            new Policy(
                new Budget(
                    2_000,
                    6_000,
                    3_000,
                    8_000,
                    500,
                    3_000,
                    900,
                    List.of(Budget.Region.TOOL_RESULTS)),
                Policy.History.TRIM,
                7));
    assertThat(folder.read("budget: 16000").policy().budget())
        .isEqualTo(new Budget(1_000, 3_000, 1_500, 4_000, 5_000, 1_500, 4_000, List.of()));
  }

  @Test
  void everyAgentGetsTheFactsAndOnlyTheOtherBriefingsThatItNames() {
    assertThat(folder.read("").briefings()).map(Briefing::title).containsExactly("Facts");
    assertThat(folder.read("briefings: [shop]").briefings())
        .map(Briefing::title)
        .containsExactly("Shop", "Facts");
  }

  @Test
  void anAgentReadsTheResourcesOfJustTheToolboxesThatItDrawsOn() {
    Resources both = folder.read("builtins: [remember]\ntools: {look: {}}").resources().get();

    assertThat(both.find("seg-1").await().indefinitely()).isPresent();
    assertThat(both.find("doc-1").await().indefinitely()).isPresent();
    assertThat(folder.read("tools: {look: {http: {url: 'http://127.0.0.1:1'}}}").resources())
        .isEmpty();
  }

  @Test
  void anOwnFileReplacesABundledAgentButTwoOwnFilesMayNotShareAnId() {
    AgentFile bundled = AgentFile.at(folder.write("bundled.txt", SAMPLE.getBytes(UTF_8)));
    folder.write("mine.YML", "id: cafe\ninstructions: Mine.".getBytes(UTF_8));
    folder.write(".#mine.yaml", new byte[] {0});

    Agents agents = folder.reader().readAll(List.of(bundled), AgentFile.allIn(path));
    assertThat(agents.all()).map(Agent::instructions).containsExactly("Mine.");

    folder.write("other.yaml", SAMPLE.getBytes(UTF_8));
    assertThatThrownBy(() -> folder.reader().readAll(List.of(), AgentFile.allIn(path)))
        .hasMessageContainingAll("other.yaml:1: id:", "mine.YML has the same id");
  }

  @Test
  void aMissingFolderNamesItsSetting() {
    assertThatThrownBy(() -> AgentFile.allIn(path.resolve("nowhere")))
        .hasMessageContainingAll("PLEAT_AGENTS_DIR", "nowhere");
  }

  static Stream<Arguments> savedForms() {
    String json =
        "{\n\t\"id\": \"cafe\",\n\t\"instructions\":\t\"Serve the caf\\u00e9.\\nBe brief.\",\n"
            + "\t\"description\": \"a\\/b\",\n\t\"phases\":{\"one\":{\"tools\":[\"look\"]}}\n}";
    return Stream.of(
        Arguments.of("bom.yaml", ("\uFEFF" + SAMPLE).getBytes(UTF_8)),
        Arguments.of("crlf.yaml", SAMPLE.replace("\n", "\r\n").getBytes(UTF_8)),
        Arguments.of("utf16.yaml", SAMPLE.getBytes(UTF_16)),
        Arguments.of("marked.yml", ("---\n" + SAMPLE + "...\n").getBytes(UTF_8)),
        Arguments.of("tabs.json", ("\uFEFF" + json).getBytes(UTF_8)));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("savedForms")
  void aFileReadsTheSameHoweverItWasSaved(String name, byte[] content) {
    Agent agent = folder.read(name, content);

    assertThat(agent.instructions()).isEqualTo("Serve the café.\nBe brief.");
    assertThat(agent.tools()).containsOnlyKeys("look");
  }

  @Test
  void aFileThatCannotBeReadNamesTheCause() {
    assertThatThrownBy(() -> folder.read("old.yaml", SAMPLE.getBytes(ISO_8859_1)))
        .hasMessageEndingWith("old.yaml: The file is not in UTF-8. Save it as UTF-8.");
    assertThatThrownBy(() -> folder.read("empty.yaml", "# later\n".getBytes(UTF_8)))
        .hasMessageContaining("empty.yaml:1: The file is empty.");
  }

  @Test
  void wordsThatOldYamlTookForBooleansAndNumbersStayText() {
    Agent agent =
        folder.read(
            """
            tools:
              find:
                http: {url: "http://127.0.0.1:1"}
                parameters: {properties: {on: {enum: [NO, yes, 007, 12:30, 1.50, True, null]}}}
            """);

    assertThat(agent.tools().get("find").spec().parameters().at("/properties/on/enum"))
        .hasToString("[\"NO\",\"yes\",\"007\",\"12:30\",1.50,true,null]");
  }

  @Test
  void anchorsAndMergesShareSettings() {
    Agent agent =
        folder.read("tools:\n  look: &slow {timeout: 120.0}\n  launch: {<<: *slow, keep: [a]}");

    assertThat(agent.tools().get("launch").traits())
        .isEqualTo(
            Traits.WRITES.withApproval().within(Duration.ofMinutes(2)).keeping(List.of("a")));
  }

  @ParameterizedTest(name = "{1}")
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '~',
      textBlock =
          """
          phases:¶  a: {tols: []} => 4: phases.a.tols: Unknown key. Did you mean "tools"?
          phases:¶  a b: {} => 4: phases.a b: This name does not fit. Use up to 64 letters
          phases:¶  a:¶    tools: look => 5: phases.a.tools: This must be a list
          phases:¶  a:¶    tools:¶    - look¶    - lok => 7: phases.a.tools[1]: Unknown tool "lok". Did you mean "look"?
          phases: {a: {tools: ["crm:*"]}} => 3: phases.a.tools[0]: There is no "crm" under mcp.
          phases: {a: {}}¶start: b => 4: start: Unknown phase. Did you mean "a"?
          phases:¶  a: {}¶  b: {tools: [look], requires: [look]} => 5: phases.b.requires[0]: The phase "b" is unreachable
          phases:¶  a: {}¶  b: {tools: [look], requires: [launch]}¶  c: {tools: [launch], requires: [look]} => 5: phases.b.requires[0]: The phase "b" is unreachable
          phases:¶  a: {}¶  a: {} => 5: phases.a: This key is already on line 4.
          phases:¶→a: {} => 4: YAML does not allow a tab here. Use spaces.
          description: Note: this => 3: This cannot be parsed: mapping values are not allowed here.
          start:\u00A0a¶history: trim => 4: There is a no-break space
          ``` => 3: A Markdown fence
          // a note¶history: trim => 4: A comment cannot start with //.
          description: => 3: description: This has no value. Give it text, or remove it.
          tools: {t: {http: {url: "http://a", headers: {X: {user}}}}} => 3: tools.t.http.headers.X: This must be text or a number or true or false. Put it in quotes.
          ---¶id: second => 3: A second document starts here.
          description: &a [*a] => 3: Aliases make this file too large.
          briefings: [shops] => 3: briefings[0]: Unknown briefing. Did you mean "shop"?
          builtins: [memory] => 3: builtins[0]: This must be remember or delegate or
          history: summarise => 3: history: This must be compact or trim.
          budget: 32k => 3: budget: This must be a whole number or a map
          max_steps: 0 => 3: max_steps: This must be at least 1.
          tools: {look: {timeout: soon}} => 3: tools.look.timeout: This does not fit. Write a time such as 500ms
          tools: {look: {approval: yes}} => 3: tools.look.approval: This must be true or false.
          tools: {launch: {approval: false}} => 3: tools.launch.approval: This tool always needs approval.
          tools: {recall: {http: {url: "http://a"}}} => 3: tools.recall: Pleat has a tool of its own with this name.
          tools: {t: {description: Finds.}} => 3: tools.t: The key "http" is missing.
          tools: {t: {http: {method: GET}}} => 3: tools.t.http: The key "url" is missing.
          tools: {t: {http: {url: "${SHOP}/a"}}} => 3: tools.t.http.url: The environment variable SHOP is not set.
          tools: {t: {http: {url: "http://a/${1"}}} => 3: tools.t.http.url: Write a variable as ${NAME}
          tools: {t: {http: {url: "http://{host}/a"}}} => 3: tools.t.http.url: Write http://HOST
          tools: {t: {http: {url: "http://a{rest}"}}} => 3: tools.t.http.url: Write http://HOST
          tools: {t: {http: {url: "http://a:99999"}}} => 3: tools.t.http.url: Write http://HOST
          tools: {t: {http: {url: "file:///a"}}} => 3: tools.t.http.url: Write http://HOST
          tools: {t: {http: {url: "http://a/5%"}}} => 3: tools.t.http.url: This is not a valid URL.
          tools: {t: {http: {url: "http://a/{id}"}}} => 3: tools.t.http.url: {id} is not an argument.
          tools: {t: {http: {url: "http://a", headers: {X: "{id}"}}}} => 3: tools.t.http.headers.X: A header can hold {user}
          tools: {t: {http: {url: "http://a", headers: {Host: b}}}} => 3: tools.t.http.headers.Host: Pleat sets this header itself.
          tools:¶  t:¶    http: {url: "http://a"}¶    parameters: {type: array} => 6: tools.t.parameters.type: A tool's arguments are an object.
          tools:¶  t:¶    http: {url: "http://a"}¶    parameters:¶      properties: {a: {type: text}} => 7: tools.t.parameters.properties.a.type: This is not valid JSON Schema: choose string
          tools: {t: {http: {url: "http://a"}, parameters: {properties: {a: {required: true}}}}} => 3: tools.t.parameters.properties.a.required: This is not valid JSON Schema: list the required names
          tools: {t: {http: {url: "http://a"}, parameters: {properties: {a: {pattern: "("}}}}} => 3: tools.t.parameters: This is not valid JSON Schema
          tools: {t: {http: {url: "http://a"}, parameters: {$ref: "http://127.0.0.1:1/s"}}} => 3: tools.t.parameters.$ref: This points to nothing in this schema
          tools: {t: {http: {url: "http://a"}, parameters: {$ref: "#/$defs/gone"}}} => 3: tools.t.parameters.$ref: This points to nothing in this schema
          tools: {t: {http: {url: "http://a"}, parameters: {$schema: "http://127.0.0.1:1/s"}}} => 3: tools.t.parameters.$schema: This is not a draft
          mcp: {crm: {}} => 3: mcp.crm: Give either "url" or "command".
          mcp: {crm: {url: "http://a", env: {A: b}}} => 3: mcp.crm.env: Use "headers" with "url"
          mcp: {crm: {url: "http://a/{user}"}} => 3: mcp.crm.url: Tools are listed before any user calls one.
          mcp: {crm: {url: "http://a", list: {url: "http://b"}}} => 3: mcp.crm.list: This is for a server whose url
          tools: {t: {http: {url: "http://a?t={token}"}}} => 3: tools.t.http.url: Servers log URLs
          mcp: {crm: {command: [./no-such-program]}} => 3: mcp.crm: The MCP server did not list its tools (
          """)
  void aMistakeNamesTheFileThePlaceAndTheFix(String yaml, String message) {
    folder.mistakeIn(yaml.replace('¶', '\n').replace('→', '\t')).startsWith("desk.yaml:" + message);
  }

  @Test
  void allThatDoesNotFitTheSchemaIsListedAtOnce() {
    folder.mistakeIn("max_step: 3\nhistory: all").hasLineCount(2).containsSubsequence(":3:", ":4:");
  }

  private static Tool tool(String name, Traits traits) {
    return TypedTool.of(name, name, None.class, traits, (values, call) -> Outcome.text(name));
  }

  private static Resources holding(String id) {
    Resources.Resource resource = new Resources.Resource(new Pointer(id, id), Json.object());
    return wanted -> Uni.createFrom().item(Optional.of(resource).filter(each -> id.equals(wanted)));
  }
}
