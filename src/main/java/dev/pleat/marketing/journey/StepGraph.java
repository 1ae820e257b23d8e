package dev.pleat.marketing.journey;

import static java.util.Objects.requireNonNull;

import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A journey's steps by name, and what follows each. The name of a step is its place: {@code 2.no.1}
 * is the first step of the second step's {@code no} branch.
 */
public final class StepGraph {
  static final String FIRST = "1";

  private final Map<String, Step> steps = new LinkedHashMap<>();
  private final Map<String, Optional<String>> following = new HashMap<>();

  StepGraph(List<Step> steps) {
    add("", steps, Optional.empty());
  }

  private void add(String prefix, List<Step> sequence, Optional<String> afterwards) {
    for (int i = 1; i <= sequence.size(); i++) {
      String name = prefix + i;
      Step step = sequence.get(i - 1);
      Optional<String> next = i < sequence.size() ? Optional.of(prefix + (i + 1)) : afterwards;
      steps.put(name, step);
      following.put(name, next);
      step.branches().forEach((branch, inner) -> add(name + "." + branch + ".", inner, next));
    }
  }

  /** Every step, a fork before its branches. */
  public Map<String, Step> steps() {
    return Collections.unmodifiableMap(steps);
  }

  public <S extends Step> Stream<S> all(Class<S> kind) {
    return steps.values().stream().filter(kind::isInstance).map(kind::cast);
  }

  /** The test steps, by name. */
  public Map<String, Step.Test> tests() {
    Map<String, Step.Test> tests = new LinkedHashMap<>();
    steps.forEach(
        (name, step) -> {
          if (step instanceof Step.Test test) {
            tests.put(name, test);
          }
        });
    return tests;
  }

  Step step(String name) {
    return requireNonNull(steps.get(name));
  }

  /** The step after this one, or empty at the journey's end. */
  Optional<String> after(String name) {
    return requireNonNull(following.get(name));
  }

  /** Where a branch of this fork leads. */
  Optional<String> into(String name, String branch) {
    return Optional.of(name + "." + branch + ".1").filter(steps::containsKey).or(() -> after(name));
  }
}
