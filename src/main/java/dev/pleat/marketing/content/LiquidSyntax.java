package dev.pleat.marketing.content;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.pleat.tool.Refusal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import liqp.org.antlr.v4.runtime.ParserRuleContext;
import liqp.org.antlr.v4.runtime.Token;
import liqp.org.antlr.v4.runtime.misc.Interval;
import liqp.org.antlr.v4.runtime.tree.ParseTree;
import liquid.parser.v4.LiquidParser;
import org.jspecify.annotations.Nullable;

/**
 * Reads a template's parse tree, so that a mistake is found in a branch that nobody has taken yet.
 */
final class LiquidSyntax {
  private static final Set<String> BUILT_IN_PROPERTIES = Set.of("size", "first", "last");
  private static final Object ANYTHING = new Object();

  private final String part;
  private final List<ParseTree> nodes = new ArrayList<>();

  LiquidSyntax(String part, ParseTree root) {
    this.part = part;
    collect(root);
  }

  private void collect(ParseTree node) {
    nodes.add(node);
    for (int i = 0; i < node.getChildCount(); i++) {
      collect(node.getChild(i));
    }
  }

  /** Refuses unknown variables and filters, and the tags that read files or skip escaping. */
  void check(Map<String, Object> shape, Predicate<String> isFilter) {
    Map<String, Object> scope = new HashMap<>(shape);
    for (ParseTree node : nodes) {
      if (node instanceof LiquidParser.Include_tagContext
          || node instanceof LiquidParser.Cycle_tagContext) {
        throw Refusal.invalid("The " + part + " uses include or cycle, which are turned off.");
      } else if (node instanceof LiquidParser.FilterContext filter) {
        if (!isFilter.test(filter.Id().getText())) {
          throw Refusal.invalid(
              "The %s uses the unknown filter %s. Standard Liquid filters, money and cards are available."
                  .formatted(part, filter.Id().getText()));
        }
      } else if (node instanceof LiquidParser.LookupContext lookup) {
        checkPrinted(lookup, resolve(lookup, scope));
      } else {
        declare(node, scope);
      }
    }
  }

  /** Refuses to print a whole product or customer, or to write a name as an amount of money. */
  private void checkPrinted(LiquidParser.LookupContext lookup, Object example) {
    ParseTree whole = lookup;
    while (whole.getParent().getChildCount() == 1) {
      whole = whole.getParent();
    }
    if (!(whole.getParent() instanceof LiquidParser.OutputContext output)) {
      return;
    }
    String filter = output.filter().isEmpty() ? "" : output.filter(0).Id().getText();
    String name = lookup.getText();
    if (example instanceof Map<?, ?> parts && (filter.isEmpty() || filter.equals("money"))) {
      throw Refusal.invalid(
          "The %s prints %s, which has several parts. Name one of them: %s."
              .formatted(
                  part,
                  name,
                  parts.keySet().stream()
                      .map(key -> name + "." + key)
                      .sorted()
                      .collect(joining(", "))));
    }
    if (example instanceof String && filter.equals("money") && !name.contains("attributes")) {
      throw Refusal.invalid(
          "The %s gives %s to money, but it is not an amount.".formatted(part, name));
    }
  }

  private void declare(ParseTree node, Map<String, Object> scope) {
    if (node instanceof LiquidParser.AssignmentContext assignment) {
      scope.put(assignment.id().getText(), ANYTHING);
    } else if (node instanceof LiquidParser.Capture_tag_IdContext capture) {
      scope.put(capture.id().getText(), ANYTHING);
    } else if (node instanceof LiquidParser.For_rangeContext loop) {
      scope.put(loop.id().getText(), ANYTHING);
      scope.put("forloop", ANYTHING);
    } else if (node instanceof LiquidParser.For_arrayContext loop) {
      scope.put(loop.id().getText(), elementOf(resolve(loop.lookup(), scope)));
      scope.put("forloop", ANYTHING);
    } else if (node instanceof LiquidParser.Table_tagContext table) {
      scope.put(table.id().getText(), elementOf(resolve(table.lookup(), scope)));
      scope.put("tablerowloop", ANYTHING);
    }
  }

  /** An example of what a lookup gives. */
  private Object resolve(LiquidParser.LookupContext lookup, Map<String, Object> scope) {
    if (lookup instanceof LiquidParser.Lookup_emptyContext) {
      return ANYTHING;
    }
    if (!(lookup instanceof LiquidParser.Lookup_id_indexesContext path)) {
      throw unknown(lookup, scope);
    }
    Object value = property(scope, path.id().getText(), lookup);
    for (LiquidParser.IndexContext index : path.index()) {
      if (index.id2() != null) {
        value = property(value, index.id2().getText(), lookup);
      } else if (value instanceof Map<?, ?> && index.expr().getText().matches("(['\"]).*\\1")) {
        String quoted = index.expr().getText();
        value = property(value, quoted.substring(1, quoted.length() - 1), lookup);
      } else {
        value = elementOf(value);
      }
    }
    return value;
  }

  private Object property(Object owner, String name, ParseTree lookup) {
    if (owner instanceof Variables.AnyKeys open) {
      return elementOf(open);
    }
    if (owner instanceof Map<?, ?> properties) {
      if (!properties.containsKey(name)) {
        throw unknown(lookup, properties);
      }
      return requireNonNullElse(properties.get(name), "");
    }
    if (!owner.equals(ANYTHING) && !BUILT_IN_PROPERTIES.contains(name)) {
      throw unknown(lookup, Map.of());
    }
    return elementOf(owner);
  }

  private static Object elementOf(Object value) {
    if (value instanceof Variables.AnyKeys open) {
      return requireNonNullElse(open.each(), ANYTHING);
    }
    return value instanceof List<?> list && !list.isEmpty() ? list.get(0) : ANYTHING;
  }

  private Refusal unknown(ParseTree lookup, Map<?, ?> known) {
    var names = new TreeSet<String>();
    known.keySet().forEach(name -> names.add(name.toString()));
    return Refusal.invalid(
        "The %s uses the unknown variable %s.%s"
            .formatted(
                part,
                lookup.getText(),
                names.isEmpty() ? "" : " The names there are: " + String.join(", ", names) + "."));
  }

  /**
   * The source with one more filter on all that it prints, and another at the start of each block
   * that has a condition. Each is given its node's position. A capture is printed when it is used.
   */
  String instrumented(String source, String lastFilter, String blockFilter) {
    Map<Integer, String> insertions = new TreeMap<>();
    for (int i = 0; i < nodes.size(); i++) {
      ParseTree node = nodes.get(i);
      if (node instanceof LiquidParser.OutputContext output && !isCaptured(output)) {
        var last = (ParserRuleContext) output.getChild(output.getChildCount() - 2);
        insertions.put(last.getStop().getStopIndex() + 1, " | " + lastFilter + ": " + i + " ");
      } else if (isConditional(node)) {
        insertions.put(endOfTag(node), "{{ '' | " + blockFilter + ": " + i + " }}");
      }
    }
    var result = new StringBuilder();
    int copied = 0;
    int copiedCodePoints = 0;
    for (var insertion : insertions.entrySet()) {
      int end = source.offsetByCodePoints(copied, insertion.getKey() - copiedCodePoints);
      result.append(source, copied, end).append(insertion.getValue());
      copied = end;
      copiedCodePoints = insertion.getKey();
    }
    return result.append(source, copied, source.length()).toString();
  }

  /** The opening tag of each block that has a condition, by its position. */
  Map<Integer, String> conditions() {
    Map<Integer, String> tags = new TreeMap<>();
    for (int i = 0; i < nodes.size(); i++) {
      if (nodes.get(i) instanceof ParserRuleContext tag && isConditional(tag)) {
        Token start = tag.getStart();
        tags.put(
            i,
            Composer.oneLine(
                start
                    .getInputStream()
                    .getText(Interval.of(start.getStartIndex(), endOfTag(tag) - 1))));
      }
    }
    return tags;
  }

  LiquidUsage usage() {
    return new LiquidUsage(nodes);
  }

  static boolean isConditional(ParseTree node) {
    return node instanceof LiquidParser.If_tagContext
        || node instanceof LiquidParser.Elsif_tagContext
        || node instanceof LiquidParser.Unless_tagContext
        || node instanceof LiquidParser.When_tagContext;
  }

  private static int endOfTag(ParseTree tag) {
    return ((ParserRuleContext) tag).getToken(LiquidParser.TagEnd, 0).getSymbol().getStopIndex()
        + 1;
  }

  /** What the output at a position prints, without its filters. */
  String printedAt(int position) {
    return nodes.get(position).getChild(1).getText();
  }

  private static boolean isCaptured(@Nullable ParseTree node) {
    return node != null
        && (node instanceof LiquidParser.Capture_tagContext || isCaptured(node.getParent()));
  }
}
