package dev.pleat.marketing.journey;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.pleat.marketing.audience.Condition;
import dev.pleat.thread.Pointer;
import dev.pleat.tool.Refusal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One step of a journey. When a branch ends, its people go on to the step after the fork. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
@JsonSubTypes({
  @JsonSubTypes.Type(value = Step.Send.class, name = "message"),
  @JsonSubTypes.Type(value = Step.Delay.class, name = "delay"),
  @JsonSubTypes.Type(value = Step.Wait.class, name = "wait"),
  @JsonSubTypes.Type(value = Step.Split.class, name = "split"),
  @JsonSubTypes.Type(value = Step.Experiment.class, name = "ab"),
  @JsonSubTypes.Type(value = Step.Test.class, name = "test")
})
public sealed interface Step {
  /** The steps that follow a fork, by the name of the branch. */
  default Map<String, List<Step>> branches() {
    return Map.of();
  }

  /** The ids of the templates that this step itself may send. */
  default List<String> templates() {
    return List.of();
  }

  /** Sends the first of these templates on whose channel the person can be reached. */
  record Send(List<String> templates) implements Step {
    public Send {
      if (templates == null || templates.isEmpty()) {
        throw Refusal.invalid("A message step needs \"templates\", such as [\"tpl-1\"].");
      }
      templates = templates.stream().map(Pointer::idOf).distinct().toList();
    }
  }

  record Delay(Span duration) implements Step {
    public Delay {
      need(duration, "A delay step needs a \"duration\", such as \"3d\".");
    }
  }

  /**
   * Goes to {@code yes} as soon as something happens, or to {@code no} after the timeout.
   *
   * @param until {@link #PURCHASE}, {@link #OPEN}, {@link #CLICK} or the name of an imported event
   */
  record Wait(String until, Span timeout, List<Step> yes, List<Step> no) implements Step {
    public static final String PURCHASE = "purchase";
    public static final String OPEN = "open";
    public static final String CLICK = "click";

    public Wait {
      need(until, "A wait step needs \"until\": purchase, open, click or an event's name.");
      need(timeout, "A wait step needs a \"timeout\", such as \"3d\".");
      yes = orNone(yes);
      no = orNone(no);
    }

    @Override
    public Map<String, List<Step>> branches() {
      return fork("yes", yes, "no", no);
    }
  }

  /** Goes to {@code yes} if the person meets a segment's condition on arriving. */
  record Split(Condition condition, List<Step> yes, List<Step> no) implements Step {
    public Split {
      if (condition == null) {
        throw Refusal.invalid("A split step needs a \"condition\", written as for a segment.");
      }
      yes = orNone(yes);
      no = orNone(no);
    }

    @Override
    public Map<String, List<Step>> branches() {
      return fork("yes", yes, "no", no);
    }
  }

  /** Sends {@code percent} of people, always the same ones, to {@code a}. */
  record Experiment(int percent, List<Step> a, List<Step> b) implements Step {
    public Experiment {
      if (percent < 1 || percent > 99) {
        throw Refusal.invalid("An ab step needs \"percent\", from 1 to 99: the share that gets a.");
      }
      a = orNone(a);
      b = orNone(b);
    }

    @Override
    public Map<String, List<Step>> branches() {
      return fork("a", a, "b", b);
    }
  }

  /**
   * Sends variants of a message to a sample, and the winner to everyone else.
   *
   * @param templates the variants, or the one template whose {@code subjects} are
   * @param percent the size of the sample
   * @param duration how long the sample has to respond
   */
  record Test(
      List<String> templates,
      @Nullable List<String> subjects,
      Measure measure,
      int percent,
      Span duration)
      implements Step {
    private static final int MOST_VARIANTS = 4;

    /** What a variant is judged by: the share of its people who did this. */
    public enum Measure {
      @JsonProperty("open")
      OPEN,
      @JsonProperty("click")
      CLICK,
      @JsonProperty("purchase")
      PURCHASE
    }

    public Test {
      templates =
          requireNonNullElse(templates, List.<String>of()).stream().map(Pointer::idOf).toList();
      List<String> variants = subjects == null ? templates : subjects;
      if ((subjects != null && templates.size() != 1)
          || variants.size() < 2
          || variants.size() > MOST_VARIANTS
          || variants.stream().filter(each -> each != null && !each.isBlank()).distinct().count()
              < variants.size()) {
        throw Refusal.invalid(
            "A test step needs 2 to %d different \"templates\", or one template and that many \"subjects\"."
                .formatted(MOST_VARIANTS));
      }
      need(measure, "A test step needs a \"measure\": open, click or purchase.");
      need(
          duration,
          "A test step needs a \"duration\", such as \"4h\": how long the sample has to respond.");
      if (percent < 1 || percent > 100) {
        throw Refusal.invalid(
            "A test step needs \"percent\", from 1 to 100: the share that is in its sample.");
      }
    }

    /**
     * The ids of its variants. That of a subject is its template's, then the step's name and a
     * letter: {@code tpl-1#2b}.
     */
    public List<String> variants(String step) {
      return subjects == null
          ? templates
          : IntStream.range(0, subjects.size())
              .mapToObj(i -> templates.get(0) + "#" + step + letter(i))
              .toList();
    }

    /** What a variant is called. */
    public static String letter(int position) {
      return Character.toString('a' + position);
    }
  }

  private static Map<String, List<Step>> fork(
      String first, List<Step> firstSteps, String second, List<Step> secondSteps) {
    Map<String, List<Step>> branches = new LinkedHashMap<>();
    branches.put(first, firstSteps);
    branches.put(second, secondSteps);
    return branches;
  }

  private static List<Step> orNone(@Nullable List<Step> steps) {
    return steps == null ? List.of() : List.copyOf(steps);
  }

  private static void need(@Nullable Object value, String otherwise) {
    if (value == null) {
      throw Refusal.invalid(otherwise);
    }
  }
}
