package dev.pleat.marketing.campaign;

import dev.pleat.marketing.audience.Segments;
import dev.pleat.marketing.brand.Brands;
import dev.pleat.marketing.content.ContentTools;
import dev.pleat.marketing.content.Proofs;
import dev.pleat.marketing.content.Templates;
import dev.pleat.marketing.journey.Launches;
import dev.pleat.marketing.journey.Walker;
import dev.pleat.marketing.sending.Dispatcher;
import dev.pleat.marketing.sending.TestSends;
import dev.pleat.tool.Tool;
import dev.pleat.tool.Toolbox;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The tools that write, test, launch and measure campaigns, and the brand's briefing. */
@Singleton
public record LaunchpadTools(
    Brands brands,
    Segments segments,
    Templates templates,
    Proofs proofs,
    TestSends tests,
    Campaigns campaigns,
    Preflight preflight,
    Launches launches,
    Walker walker,
    Dispatcher dispatcher,
    Measurement measurement) {
  public Toolbox toolbox() {
    var campaignTools = new CampaignTools(campaigns, templates, preflight, launches, measurement);
    List<Tool> tools = new ArrayList<>(new ContentTools(templates, proofs, segments).all());
    tools.add(tests.tool());
    tools.addAll(campaignTools.all());
    tools.add(new LaunchTool(campaigns, preflight, launches, walker, dispatcher, measurement));
    return new Toolbox(List.copyOf(tools), Map.of("brand", brands), Optional.of(campaignTools));
  }
}
