package dev.pleat.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.json.Json;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OverridesTest {
  private static ObjectNode json(String text) {
    return Json.read(text.replace('\'', '"'), ObjectNode.class);
  }

  private static ObjectNode translated(Overrides.Api from, String fields, Overrides.Api to) {
    return new Overrides(null, from, json(fields), List.of(), null).fieldsFor(to);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      RESPONSES | {'reasoning_effort':'low','user':'u'} | {'reasoning':{'effort':'low'},'user':'u'}
      RESPONSES | {'tool_choice':'required'} | {'tool_choice':'required'}
      RESPONSES | {'response_format':{'type':'json_object'},'verbosity':'low'} | {'text':{'format':{'type':'json_object'},'verbosity':'low'}}
      RESPONSES | {'response_format':{'type':'json_schema','json_schema':{'name':'a','schema':{}}}} | {'text':{'format':{'type':'json_schema','name':'a','schema':{}}}}
      RESPONSES | {'tool_choice':{'type':'function','function':{'name':'f'}}} | {'tool_choice':{'type':'function','name':'f'}}
      MESSAGES | {'stop':['x'],'top_p':1,'user':'u'} | {'stop_sequences':['x'],'top_p':1,'metadata':{'user_id':'u'}}
      MESSAGES | {'tool_choice':'required','parallel_tool_calls':false} | {'tool_choice':{'type':'any','disable_parallel_tool_use':true}}
      MESSAGES | {'tool_choice':{'type':'function','function':{'name':'f'}}} | {'tool_choice':{'type':'tool','name':'f'}}
      MESSAGES | {'response_format':{'type':'json_schema','json_schema':{'name':'answer','strict':true,'schema':{}}}} | {'output_config':{'format':{'type':'json_schema','schema':{}}}}
      """)
  void aSettingIsRewrittenBothWays(Overrides.Api api, String inChat, String inOther) {
    assertThat(translated(Overrides.Api.CHAT, inChat, api)).isEqualTo(json(inOther));
    assertThat(translated(api, inOther, Overrides.Api.CHAT)).isEqualTo(json(inChat));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      CHAT | {'seed':1,'presence_penalty':0} | MESSAGES | seed
      CHAT | {'response_format':{'type':'json_object'}} | MESSAGES | response_format
      CHAT | {'stop':'x'} | RESPONSES | stop
      MESSAGES | {'thinking':{'type':'enabled','budget_tokens':1024}} | CHAT | thinking
      RESPONSES | {'tool_choice':{'type':'allowed_tools','tools':[]}} | CHAT | tool_choice
      """)
  void oneWithNoCounterpartIsRefusedByName(
      Overrides.Api from, String fields, Overrides.Api to, String name) {
    assertThatThrownBy(() -> translated(from, fields, to))
        .isInstanceOf(ModelFailure.class)
        .hasMessageContaining(": " + name + ".");
  }
}
