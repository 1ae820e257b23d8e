package dev.pleat.app;

import dev.pleat.tool.Budget;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.eclipse.microprofile.config.Config;

/** The models' context windows, which set the budget of an agent whose file sets none. */
public final class ModelWindows {
  /** Two thirds of this is the least that holds the built-in tools and the memory block. */
  private static final int SMALLEST = 8_000;

  private final Map<String, Budget> budgets = new HashMap<>();

  /**
   * Reads each model's {@code WINDOW} setting.
   *
   * @throws StartupProblem if one is not a number of tokens
   */
  public ModelWindows(Config config) {
    ModelSettings.all(config)
        .forEach(
            (name, settings) ->
                settings
                    .get("WINDOW")
                    .ifPresent(window -> budgets.put(name, budget(window, settings))));
  }

  /** The default budget that suits all of these models. No name means the default model. */
  public Budget budgetFor(List<String> models) {
    return (models.isEmpty() ? List.of(ModelSettings.DEFAULT) : models)
        .stream()
            .map(name -> budgets.getOrDefault(name, Budget.DEFAULT))
            .min(Comparator.comparingInt(Budget::total))
            .orElseThrow();
  }

  private static Budget budget(String window, ModelSettings settings) {
    if (!window.matches("\\d{1,9}") || Integer.parseInt(window) < SMALLEST) {
      throw new StartupProblem(
          settings.prefix()
              + "WINDOW is the model's context in tokens, in digits alone, such as 200000. It must be at least "
              + SMALLEST
              + ".");
    }
    return Budget.forWindow(Integer.parseInt(window));
  }
}
