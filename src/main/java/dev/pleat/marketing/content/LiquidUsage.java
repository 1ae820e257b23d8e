package dev.pleat.marketing.content;

import dev.pleat.marketing.prediction.Rfm;
import dev.pleat.tool.Refusal;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import liqp.org.antlr.v4.runtime.tree.ParseTree;
import liquid.parser.v4.LiquidParser;

/** What a template asks of the shop's data, read from the nodes of its parse tree. */
final class LiquidUsage {
  private static final String TIER = "customer.value_tier";

  private final List<ParseTree> nodes;
  private final Set<String> declared = new HashSet<>();

  LiquidUsage(List<ParseTree> nodes) {
    this.nodes = nodes;
    all(LiquidParser.AssignmentContext.class).forEach(node -> declared.add(node.id().getText()));
    all(LiquidParser.Capture_tag_IdContext.class)
        .forEach(node -> declared.add(node.id().getText()));
    all(LiquidParser.For_arrayContext.class).forEach(node -> declared.add(node.id().getText()));
    all(LiquidParser.For_rangeContext.class).forEach(node -> declared.add(node.id().getText()));
    all(LiquidParser.Table_tagContext.class).forEach(node -> declared.add(node.id().getText()));
  }

  boolean names(String variable) {
    return lookups(variable).findAny().isPresent();
  }

  /** Whether it has {@code if cart} or the like, and so knows what to do without that variable. */
  boolean tests(String variable) {
    return lookups(variable).anyMatch(lookup -> lookup.index().isEmpty() && isInCondition(lookup));
  }

  /** The codes or names in {@code products["..."]}. */
  Stream<String> products() {
    return lookups(Variables.PRODUCTS)
        .map(
            lookup -> {
              Optional<LiquidParser.IndexContext> index = lookup.index().stream().findFirst();
              return index
                  .flatMap(
                      key ->
                          key.id2() == null ? quoted(key.expr()) : Optional.of(key.id2().getText()))
                  .orElseThrow(
                      () ->
                          Refusal.invalid(
                              "Write a product's code in quotes, as in products[\"A-17\"]. An event's own products are in event.items."));
            });
  }

  /** Refuses a comparison with a value tier that does not exist. */
  void checkTiers() {
    Stream<ParseTree> compared =
        all(LiquidParser.Expr_eqContext.class)
            .filter(test -> test.lhs.getText().equals(TIER) || test.rhs.getText().equals(TIER))
            .flatMap(test -> Stream.of(test.lhs, test.rhs));
    Stream<ParseTree> cases =
        all(LiquidParser.Case_tagContext.class)
            .filter(tag -> tag.expr().getText().equals(TIER))
            .flatMap(tag -> tag.when_tag().stream())
            .flatMap(when -> when.term().stream());
    Stream.concat(compared, cases)
        .flatMap(node -> quoted(node).stream())
        .filter(tier -> !tier.isEmpty() && !Rfm.TIERS.contains(tier))
        .findFirst()
        .ifPresent(
            tier -> {
              throw Refusal.invalid(
                  "There is no value tier \"%s\". The tiers are: %s."
                      .formatted(tier, String.join(", ", Rfm.TIERS)));
            });
  }

  /** A template's own variable hides one of Pleat's with that name. */
  private Stream<LiquidParser.Lookup_id_indexesContext> lookups(String variable) {
    return all(LiquidParser.Lookup_id_indexesContext.class)
        .filter(lookup -> !declared.contains(variable) && lookup.id().getText().equals(variable));
  }

  private static boolean isInCondition(ParseTree lookup) {
    ParseTree owner = lookup.getParent();
    while (owner instanceof LiquidParser.ExprContext || owner instanceof LiquidParser.TermContext) {
      owner = owner.getParent();
    }
    return LiquidSyntax.isConditional(owner);
  }

  private static Optional<String> quoted(ParseTree node) {
    return Optional.of(node.getText())
        .filter(text -> text.matches("'[^']*'|\"[^\"]*\""))
        .map(text -> text.substring(1, text.length() - 1));
  }

  private <T> Stream<T> all(Class<T> kind) {
    return nodes.stream().filter(kind::isInstance).map(kind::cast);
  }
}
