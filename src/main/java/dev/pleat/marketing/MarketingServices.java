package dev.pleat.marketing;

import dev.pleat.async.Pool;
import dev.pleat.marketing.analytics.AnalyticsTools;
import dev.pleat.marketing.audience.Profiles;
import dev.pleat.marketing.audience.SegmentTools;
import dev.pleat.marketing.audience.Segments;
import dev.pleat.marketing.campaign.LaunchpadTools;
import dev.pleat.marketing.journey.Restore;
import dev.pleat.marketing.opportunity.Opportunities;
import dev.pleat.marketing.opportunity.OpportunityTools;
import dev.pleat.marketing.opportunity.Scanner;
import dev.pleat.marketing.prediction.Predictions;
import dev.pleat.marketing.product.ProductTools;
import dev.pleat.marketing.product.Products;
import dev.pleat.marketing.query.QueryTools;
import dev.pleat.marketing.query.ViewCopy;
import dev.pleat.marketing.sample.SampleShop;
import dev.pleat.marketing.sample.Storefront;
import dev.pleat.marketing.sending.Ledger;
import dev.pleat.marketing.sending.WebhookKeys;
import dev.pleat.marketing.shop.Shop;
import dev.pleat.marketing.shop.ShopBriefing;
import dev.pleat.marketing.shop.ShopSettings;
import dev.pleat.pack.Pack;
import dev.pleat.tool.Resources;
import dev.pleat.tool.Tool;
import dev.pleat.tool.Toolbox;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jboss.logging.Logger;

/**
 * Marketing's tools and background jobs.
 *
 * @param webhookKeys here so that a malformed key stops the server as it starts
 */
@Singleton
record MarketingServices(
    Shop shop,
    ShopSettings settings,
    Segments segments,
    Profiles profiles,
    Predictions predictions,
    Scanner scanner,
    LaunchpadTools launchpad,
    WebhookKeys webhookKeys,
    BackgroundJobs timekeeper)
    implements Pack.Services {
  private static final Logger LOG = Logger.getLogger(MarketingServices.class);

  @Override
  public List<Toolbox> toolboxes() {
    SegmentTools audience = new SegmentTools(shop, segments, profiles, predictions);
    OpportunityTools compass = new OpportunityTools(scanner, new Opportunities(shop));
    List<Tool> tools = new ArrayList<>(new AnalyticsTools(shop, segments, predictions).all());
    tools.addAll(audience.all());
    tools.addAll(new QueryTools(shop, new ViewCopy(shop)).all());
    tools.addAll(new ProductTools(new Products(shop)).all());
    tools.addAll(compass.all());
    Resources resources =
        id -> Pool.TOOLS.run(() -> audience.resource(id).or(() -> compass.resource(id)));
    Toolbox data =
        new Toolbox(tools, Map.of("shop", new ShopBriefing(shop)), Optional.of(resources));
    return List.of(data, launchpad.toolbox());
  }

  @Override
  public void start() {
    if (settings.demo() && SampleShop.seed(shop)) {
      launchpad.brands().replace(Storefront.brand());
      LOG.info("Made the sample shop. All of its data is synthetic.");
    }
    Ledger.change(shop, sql -> Restore.pauseCampaigns(sql, shop.clock().instant()));
    timekeeper.start();
  }

  @Override
  public void stop() {
    timekeeper.stop();
  }
}
