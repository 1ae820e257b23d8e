package dev.pleat.marketing.journey;

import dev.pleat.json.Json;
import dev.pleat.marketing.audience.Condition;
import dev.pleat.marketing.audience.Field;
import dev.pleat.marketing.audience.Operator;
import dev.pleat.marketing.content.Template;
import dev.pleat.marketing.shop.Channel;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Everything that a person approves, copied so that no later edit can change it.
 *
 * @param audience with every segment that it names written out
 * @param splits the conditions of the split steps, written out likewise
 * @param realChannels those that had a provider. The rest stay in the outbox, whatever is set
 *     later.
 */
public record Plan(
    String campaign,
    Condition audience,
    Journey journey,
    Map<String, Condition> splits,
    List<Template> templates,
    List<Channel> realChannels) {

  /** A name for exactly this plan. */
  public String version() {
    return Digest.name(Json.write(this));
  }

  public List<Channel> channels() {
    return templates.stream().map(Template::channel).distinct().toList();
  }

  /** Only those who can get some message enter, so that the holdout is compared with its like. */
  public Condition reachableAudience() {
    List<Condition> reached = new ArrayList<>();
    channels()
        .forEach(each -> reached.add(Condition.where(Field.REACHABLE, Operator.IS, each.key())));
    return Condition.all(audience, new Condition.Group(Condition.Join.ANY, reached));
  }

  public Template template(String id) {
    return templates.stream().filter(each -> each.id().equals(id)).findFirst().orElseThrow();
  }
}
