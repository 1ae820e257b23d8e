package dev.pleat.marketing.audience;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.marketing.shop.TestShop;
import dev.pleat.tool.Refusal;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConditionTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {}                                                           | condition is not a condition. Write
          {'and':[]}                                                   | has the unknown key 'and'
          {'all':{'field':'orders'}}                                   | condition.all must be a list
          {'all':[{'any':[{'field':'spend','op':'>','value':1}]}]}     | condition.all[0].any[0] names the unknown field 'spend'. Use one of: net_spend
          {'field':'country','op':'>','value':'A'}                     | For country use one of: = != in
          {'field':'net_spend','op':'>','value':'1,000'}               | needs a plain number
          {'field':'net_spend','op':'>','value':1e400}                 | out of range
          {'field':'net_spend','op':'>'}                               | needs a plain number
          {'field':'days_since_last_purchase','op':'>','value':1.5}    | a whole number of days
          {'field':'country','op':'=','value':['A','B']}               | For a list use the op in
          {'field':'country','op':'=','value':''}                      | To find blanks use is_not_set
          {'field':'country','op':'is_set','value':false}              | takes no value
          {'field':'country','op':'=','value':'A','within_days':3}     | cannot take within_days. These do: net_spend
          {'field':'event','op':'=','value':'A','days':3}              | has the unknown key 'days'
          {'field':'attribute','op':'=','value':'A'}                   | needs the attribute's name
          {'field':'orders','op':'>','value':0,'from':'1 May'} | needs from to be a date
          {'field':'orders','op':'>','value':0,'from':'2025-05-02','to':'2025-05-01'} | before its from
          {'field':'orders','op':'>','value':0,'where':[]} | cannot take where
          {'field':'event','op':'is_set','where':{'total':5}} | condition.where[0] is not a test of a property
          {'field':'reachable','op':'=','value':'fax'}                 | Use email, sms, push or in_app
          """)
  void aMistakeIsNamedWithItsPlaceAndItsCure(String condition, String message) {
    assertThatThrownBy(() -> Condition.parse(TestShop.json(condition)))
        .isInstanceOf(Refusal.class)
        .hasMessageContaining(message);
  }

  @Test
  void aConditionThatIsTooDeepIsRefused() {
    JsonNode deep = TestShop.json("{'all':[".repeat(11) + "]}".repeat(11));

    assertThatThrownBy(() -> Condition.parse(deep)).hasMessageContaining("nested 10 deep");
  }

  @Test
  void itReadsAsPlainWords() {
    JsonNode json =
        TestShop.json(
            """
            {'all':[{'field':'net_spend','op':'>=','value':1e3},
                    {'any':[{'field':'country','op':'in','value':['FR','Spain']},{'field':'tag','op':'=','value':'eu'}]},
                    {'field':'event','op':'!=','value':'Signed In','within_days':30}]}""");

    assertThat(Condition.parse(json).describe())
        .isEqualTo(
            "net spend is at least 1000 and (country is one of France, Spain or a tag is eu) and no event in the last 30 days is Signed In");
  }
}
