package dev.pleat.provider;

import static dev.pleat.provider.Streams.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.model.ToolSpec;
import org.junit.jupiter.api.Test;

class ToolSchemaTest {
  @Test
  void alternativesBecomeOneObjectThatDescribesThem() {
    assertThat(
            sent(
                """
                {'oneOf':[
                  {'properties':{'kind':{'const':'a'},'x':{'type':'string'}},'required':['kind','x']},
                  {'properties':{'kind':{'const':'b'},'y':{'type':'number'}},'required':['kind']}]}"""))
        .isEqualTo(
            json("""
                {'type':'object','required':['kind'],'properties':{
                  'kind':{'anyOf':[{'const':'a'},{'const':'b'}]},
                  'x':{'type':'string'},'y':{'type':'number'}}}""")
                .<ObjectNode>deepCopy()
                .put("description", "Give at least (kind=\"a\", x) or (kind=\"b\")."));
  }

  @Test
  void allOfAndAReferenceAtTheTopAreMergedEvenInACycle() {
    JsonNode sent =
        sent(
            """
            {'$ref':'#/$defs/a','not':{'required':['z']},'$defs':{'a':{'allOf':[
              {'$ref':'#/$defs/a'},
              {'properties':{'x':{}},'required':['x']},{'properties':{'y':{}},'required':['y']}]}}}""");

    assertThat(sent.fieldNames())
        .toIterable()
        .containsOnly("type", "$defs", "properties", "required");
    assertThat(sent.path("required")).isEqualTo(json("['x','y']"));
  }

  @Test
  void aReferenceIntoARemovedAlternativeStillResolves() {
    JsonNode sent =
        sent(
            """
            {'anyOf':[{'properties':{'x':{'type':'array'}}},
                      {'properties':{'y':{'$ref':'#/anyOf/0/properties/x'}}}]}""");

    assertThat(sent.at(sent.at("/properties/y/$ref").asText().substring(1)))
        .isEqualTo(json("{'type':'array','items':{}}"));
  }

  @Test
  void everyArrayGetsItemsAndDataThatLooksLikeASchemaIsLeftAlone() {
    assertThat(
            sent("""
                {'properties':{'default':{'type':['array','null']},
                  'pair':{'type':'array','items':[{'type':'array'}]},
                  'form':{'default':{'type':'array'}}}}""")
                .path("properties"))
        .isEqualTo(
            json(
                """
                {'default':{'type':['array','null'],'items':{}},
                 'pair':{'type':'array','items':{},'prefixItems':[{'type':'array','items':{}}]},
                 'form':{'default':{'type':'array'}}}"""));
  }

  private static JsonNode sent(String schema) {
    ToolSpec tool = new ToolSpec("t", "", json(schema));
    JsonNode sent = ToolSchema.of(tool);
    assertThat(tool.parameters()).as("the original").isEqualTo(json(schema));
    return sent;
  }
}
