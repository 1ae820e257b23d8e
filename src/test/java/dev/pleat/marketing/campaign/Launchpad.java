package dev.pleat.marketing.campaign;

import dev.pleat.marketing.audience.Profiles;
import dev.pleat.marketing.audience.Segments;
import dev.pleat.marketing.brand.Brands;
import dev.pleat.marketing.content.Proofs;
import dev.pleat.marketing.content.Templates;
import dev.pleat.marketing.journey.Launches;
import dev.pleat.marketing.journey.Walker;
import dev.pleat.marketing.sending.Dispatcher;
import dev.pleat.marketing.sending.Ledger;
import dev.pleat.marketing.sending.Links;
import dev.pleat.marketing.sending.Outbox;
import dev.pleat.marketing.sending.Providers;
import dev.pleat.marketing.sending.Responses;
import dev.pleat.marketing.sending.TestSends;
import dev.pleat.marketing.sending.Visits;
import dev.pleat.marketing.shop.Shop;
import dev.pleat.tool.Toolbox;
import java.util.function.ToIntFunction;

/** The beans behind campaigns, put together by hand for tests that run without Quarkus. */
public record Launchpad(
    Brands brands,
    Templates templates,
    Proofs proofs,
    Links links,
    Outbox outbox,
    Responses responses,
    TestSends tests,
    Dispatcher dispatcher,
    Launches launches,
    Walker walker,
    Campaigns campaigns,
    Measurement measurement,
    Toolbox toolbox) {

  /** Makes or updates its tables. No background job runs. */
  public static Launchpad open(
      Shop shop,
      Segments segments,
      Profiles profiles,
      Providers providers,
      ToIntFunction<String> tokens) {
    Ledger.migrate(shop.database());
    var brands = new Brands(shop.database(), tokens);
    var templates = new Templates(shop, brands, profiles);
    var proofs = new Proofs(templates, segments, profiles, brands);
    var links = new Links(shop.database(), providers.publicUrl());
    var tests = new TestSends(shop, templates, proofs, brands, providers, links);
    var dispatcher = new Dispatcher(shop, templates, profiles, brands, providers, links);
    var launches = new Launches(shop, segments);
    var walker = new Walker(shop, segments);
    var campaigns = new Campaigns(shop, segments, templates, launches, providers);
    var preflight = new Preflight(shop, segments, proofs, brands, launches, providers);
    var measurement = new Measurement(shop);

    return new Launchpad(
        brands,
        templates,
        proofs,
        links,
        new Outbox(shop.database(), links),
        new Responses(shop, links, new Visits(shop)),
        tests,
        dispatcher,
        launches,
        walker,
        campaigns,
        measurement,
        new LaunchpadTools(
                brands,
                segments,
                templates,
                proofs,
                tests,
                campaigns,
                preflight,
                launches,
                walker,
                dispatcher,
                measurement)
            .toolbox());
  }
}
