package dev.pleat.marketing.content;

import dev.pleat.tool.Refusal;
import java.math.BigDecimal;
import java.text.NumberFormat;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import liqp.TemplateContext;
import liqp.TemplateParser;
import liqp.filters.Filter;
import org.jspecify.annotations.Nullable;

/**
 * One piece of Liquid, checked and ready to render. It is for one thread at a time.
 *
 * <p>What a template prints is escaped for the place where it lands, after every filter has run, so
 * that no filter can cut an entity in half or undo the escaping.
 */
final class Liquid {
  private static final int LONGEST_SOURCE = 50_000;
  private static final int LONGEST_RESULT = 200_000;
  private static final int MOST_ITERATIONS = 1_000;
  private static final String PRINT = "pleat_print";
  private static final String BLOCK = "pleat_block";

  private final String part;
  private final Target target;
  private final TemplateParser parser;
  private final LiquidSyntax syntax;
  private final liqp.Template template;
  private final Set<String> blanks = new HashSet<>();
  private final Set<Integer> blocksShown = new HashSet<>();

  /** Where the rendered text goes. */
  enum Target {
    TEXT,
    HTML
  }

  /**
   * @param part what a refusal calls this piece, such as {@code subject}
   * @param language that of dates
   * @param money writes an amount in the shop's currency
   */
  Liquid(String part, String source, Target target, Locale language, NumberFormat money) {
    if (source.length() > LONGEST_SOURCE) {
      throw Refusal.invalid(
          "The %s is over the limit of %,d characters.".formatted(part, LONGEST_SOURCE));
    }
    this.part = part;
    this.target = target;
    this.parser = parser(language, money);
    this.syntax = attempt(() -> new LiquidSyntax(part, parser.parse(source).getParseTree()));
    this.template = attempt(() -> parser.parse(syntax.instrumented(source, PRINT, BLOCK)));
  }

  /** Refuses a source that names anything but these variables. */
  void check(Map<String, Object> example) {
    syntax.check(
        example,
        name -> !name.equals(PRINT) && !name.equals(BLOCK) && parser.filters.get(name) != null);
    usage().checkTiers();
  }

  LiquidUsage usage() {
    return syntax.usage();
  }

  /** The opening tags of the blocks that no rendering so far has shown. */
  List<String> blocksNeverShown() {
    Map<Integer, String> blocks = syntax.conditions();
    blocks.keySet().removeAll(blocksShown);
    return List.copyOf(blocks.values());
  }

  String render(Map<String, Object> variables) {
    blanks.clear();
    return attempt(() -> template.render(new HashMap<>(variables)));
  }

  /** What printed nothing in the last rendering. */
  Set<String> blanks() {
    return blanks;
  }

  private <T> T attempt(Supplier<T> work) {
    try {
      return work.get();
    } catch (RuntimeException e) {
      String cause = String.valueOf(e.getMessage()).replaceFirst(" expecting \\{[^\"]*", "");
      throw Refusal.invalid("The Liquid in the " + part + " fails: " + cause);
    } catch (StackOverflowError e) {
      throw Refusal.invalid("The Liquid in the " + part + " is nested too deeply.");
    }
  }

  private TemplateParser parser(Locale language, NumberFormat money) {
    var builder =
        new TemplateParser.Builder()
            .withFlavor(liqp.parser.Flavor.LIQUID)
            .withErrorMode(TemplateParser.ErrorMode.STRICT)
            .withDefaultTimeZone(ZoneId.of("UTC"))
            .withMaxIterations(MOST_ITERATIONS)
            .withMaxSizeRenderedString(LONGEST_RESULT)
            .withFilter(new Print())
            .withFilter(new Block())
            .withFilter(new Cards(target, money))
            .withLocale(language)
            .withFilter(filter("money", text -> text.isEmpty() ? "" : amount(text, money)));
    // Escaping is automatic, so a template that asks for it must not get it twice.
    for (String name : List.of("escape", "escape_once", "h")) {
      builder.withFilter(filter(name, text -> text));
    }
    TemplateParser plain = builder.build();
    plain.filters.values().forEach(filter -> builder.withFilter(bounded(filter)));
    return builder.build();
  }

  private static String amount(String text, NumberFormat money) {
    try {
      return money.format(new BigDecimal(text).doubleValue());
    } catch (NumberFormatException e) {
      throw new IllegalArgumentException("money takes a number, and was given " + text, e);
    }
  }

  private static String escape(String text) {
    return text.replace("&", "&amp;")
        .replace("<", "&lt;")
        .replace(">", "&gt;")
        .replace("\"", "&quot;")
        .replace("'", "&#39;");
  }

  private static Filter filter(String name, UnaryOperator<String> change) {
    return new Filter(name) {
      @Override
      public Object apply(@Nullable Object value, TemplateContext context, Object... params) {
        return change.apply(asString(value, context));
      }
    };
  }

  /** Liqp limits what is printed, but not a variable that a loop keeps doubling. */
  private static Filter bounded(Filter filter) {
    return new Filter(filter.name) {
      @Override
      public @Nullable Object apply(
          @Nullable Object value, TemplateContext context, Object... params) {
        Object result = filter.apply(value, context, params);
        int size =
            result instanceof CharSequence text
                ? text.length()
                : isArray(result) ? asArray(result, context).length : 0;
        if (size > LONGEST_RESULT) {
          throw new IllegalArgumentException(name + " made a value that is too long");
        }
        return result;
      }
    };
  }

  /** The last filter of everything that is printed. Its argument is the node's position. */
  private final class Print extends Filter {
    Print() {
      super(PRINT);
    }

    @Override
    public Object apply(@Nullable Object value, TemplateContext context, Object... params) {
      String text = asString(value, context);
      if (text.isBlank()) {
        blanks.add(syntax.printedAt(asNumber(params[0]).intValue()));
      }
      return target == Target.HTML && !(value instanceof Cards.Markup) ? escape(text) : text;
    }
  }

  /** Notes that a block was shown. Its argument is the node's position. */
  private final class Block extends Filter {
    Block() {
      super(BLOCK);
    }

    @Override
    public Object apply(@Nullable Object value, TemplateContext context, Object... params) {
      blocksShown.add(asNumber(params[0]).intValue());
      return "";
    }
  }
}
