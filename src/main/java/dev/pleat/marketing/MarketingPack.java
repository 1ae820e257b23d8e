package dev.pleat.marketing;

import dev.pleat.agent.loop.Services;
import dev.pleat.marketing.imports.ImportCommand;
import dev.pleat.marketing.playbook.PlaybookModel;
import dev.pleat.marketing.sample.DemoCommand;
import dev.pleat.model.Model;
import dev.pleat.pack.Pack;
import dev.pleat.route.Access;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** What marketing adds to the server. */
public final class MarketingPack implements Pack {
  @Override
  public String name() {
    return "marketing";
  }

  @Override
  public List<String> agentFiles() {
    return List.of("agents/launchpad.yaml", "agents/compass.yaml");
  }

  @Override
  public Class<? extends Services> services() {
    return MarketingServices.class;
  }

  /** Recipients' links are signed. Any user may write drafts, which reach nobody until approved. */
  @Override
  public Map<Access, List<String>> routes() {
    return Map.of(
        Access.PUBLIC,
        List.of("/r"),
        Access.USER,
        List.of(
            "/v1/segments",
            "/v1/products",
            "/v1/templates",
            "/v1/opportunities",
            "/console/marketing"),
        Access.IMPORTER,
        List.of("/v1/imports", "/v1/customers", "/v1/suppressions"),
        Access.APPROVER,
        List.of("/v1/shop", "/v1/brand", "/v1/campaigns", "/v1/outbox", "/v1/inbox"));
  }

  @Override
  public boolean takesLargeBody(String path) {
    return path.startsWith("/v1/imports/");
  }

  /** These tools need an approver's consent, because their REST routes need the approver role. */
  @Override
  public Set<String> guardedTools() {
    return Set.of("send_test", "control_campaign");
  }

  @Override
  public Set<String> guardedToolsByDefault() {
    return Set.of("launch_campaign");
  }

  @Override
  public List<Class<?>> commands() {
    return List.of(DemoCommand.class, ImportCommand.class);
  }

  @Override
  public Optional<String> consoleModule() {
    return Optional.of("/console/marketing/pack.js");
  }

  @Override
  public Optional<Model> playbook() {
    return Optional.of(new PlaybookModel());
  }
}
