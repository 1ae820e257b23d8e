package dev.pleat.tool;

import dev.pleat.async.Pool;
import dev.pleat.model.ToolSpec;
import io.smallrye.mutiny.Uni;
import java.util.function.BiFunction;

/**
 * A tool written in Java, whose arguments are a record. Its methods run on threads that only tools
 * use, and may block. When a call times out or is stopped, its SQL is stopped and rolled back.
 */
public abstract class TypedTool<A extends Record> implements Tool {
  private final ToolSpec spec;
  private final Class<A> arguments;
  private final Traits traits;

  protected TypedTool(String name, String description, Class<A> arguments, Traits traits) {
    this.spec = new ToolSpec(name, description, Schemas.of(arguments));
    this.arguments = arguments;
    this.traits = traits;
  }

  /** A tool whose whole behaviour is one function. */
  public static <A extends Record> Tool of(
      String name,
      String description,
      Class<A> arguments,
      Traits traits,
      BiFunction<A, Invocation, Outcome> body) {
    return new TypedTool<>(name, description, arguments, traits) {
      @Override
      protected Outcome execute(A values, Invocation call) {
        return body.apply(values, call);
      }
    };
  }

  protected abstract Outcome execute(A values, Invocation call);

  /** The blocking form of {@link Tool#propose}. */
  protected Proposal describe(A values, Invocation call) {
    return Proposal.toRun(spec.name());
  }

  @Override
  public final ToolSpec spec() {
    return spec;
  }

  @Override
  public final Traits traits() {
    return traits;
  }

  @Override
  public final Uni<Outcome> run(Invocation call) {
    return Pool.TOOLS.run(() -> execute(Schemas.bind(call.arguments(), arguments), call));
  }

  @Override
  public final Uni<Proposal> propose(Invocation call) {
    return Pool.TOOLS.run(() -> describe(Schemas.bind(call.arguments(), arguments), call));
  }
}
