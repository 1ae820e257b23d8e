package dev.pleat.agent.loop;

import dev.pleat.agent.workspace.Workspace;
import dev.pleat.context.Pinning;
import dev.pleat.context.Tokens;
import dev.pleat.context.Views;
import dev.pleat.model.Media;
import dev.pleat.thread.CallsElsewhere;
import dev.pleat.thread.Draft;
import dev.pleat.thread.Event;
import dev.pleat.thread.Input;
import dev.pleat.thread.Memory;
import dev.pleat.thread.PromptText;
import dev.pleat.thread.StoredFiles;
import dev.pleat.thread.ThreadLog;
import dev.pleat.thread.ThreadState;
import dev.pleat.tool.Briefing;
import dev.pleat.tool.Refusal;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import java.time.Duration;
import java.util.List;
import org.jboss.logging.Logger;

/** Moves an input from the inbox into the log, in one append. */
final class Inputs {
  private static final Logger LOG = Logger.getLogger(Inputs.class);
  private static final Duration BRIEFING_TIME = Duration.ofSeconds(30);

  private final PreparedAgent agent;

  private final ThreadLog log;

  Inputs(PreparedAgent agent, ThreadLog log) {
    this.log = log;
    this.agent = agent;
  }

  Uni<Void> take(Input input, Workspace workspace) {
    if (input instanceof Input.Say say) {
      return learnOfOtherBranches(workspace)
          .chain(() -> briefings(workspace.thread().owner()))
          .chain(
              sections ->
                  workspace.append(draft -> begin(say, sections, workspace.prefix(), draft)));
    }
    if (input instanceof Input.History history) {
      return catchUp(history, workspace);
    }
    return workspace.append(
        draft -> {
          draft.consume(input);
          if (input instanceof Input.Cancel cancel) {
            cancel(cancel, draft);
          } else if (input instanceof Input.Results results) {
            orRefuse(input, "invalid_results", draft, () -> results(results, draft));
          } else if (input instanceof Input.Resume resume) {
            orRefuse(input, "invalid_resume", draft, () -> resume(resume, draft));
          } else {
            orRefuse(input, "constraint_refused", draft, () -> repin(input, draft));
          }
        });
  }

  /** Refuses an input that {@link #take} would refuse in this state. */
  void check(Input input, ThreadState state) {
    if (input instanceof Input.Resume resume) {
      Answers.check(resume, state, agent);
    } else if (input instanceof Input.Results results) {
      ClientCalls.check(results, state);
    } else {
      Pinning.after(input, state, agent.definition());
    }
  }

  private Uni<Void> catchUp(Input.History history, Workspace workspace) {
    if (workspace.state().position() != history.after()) {
      return workspace.append(
          draft -> {
            draft.consume(history);
            draft.add(
                new Event.InputRefused(
                    history.id(),
                    Input.History.MOVED_ON,
                    "The thread moved on while this request was on its way. Send it again."));
          });
    }
    return learnOfOtherBranches(workspace)
        .chain(() -> briefings(workspace.thread().owner()))
        .chain(
            sections ->
                workspace.append(
                    draft -> {
                      draft.consume(history);
                      adoptClient(draft);
                      new Quoting(history, agent, draft, say -> begin(say, sections, "", draft))
                          .log();
                    }));
  }

  private void results(Input.Results results, Draft draft) {
    check(results, draft.state());
    ClientCalls.take(results.client().results(), agent, draft);
    adoptClient(draft);
  }

  /** An input is taken by the loop that has its setup. */
  private void adoptClient(Draft draft) {
    if (!agent.client().equals(draft.state().client())) {
      draft.add(new Event.ClientChanged(agent.client()));
    }
  }

  /** A caller's own threads are told nothing of each other. */
  private Uni<Void> learnOfOtherBranches(Workspace workspace) {
    if (!workspace.prefix().isEmpty() || agent.relays()) {
      return Uni.createFrom().voidItem();
    }
    return log.callsElsewhere(workspace.thread().id(), agent.definition()::isUnrepeatable)
        .map(CallsElsewhere::news)
        .chain(
            news ->
                news.isEmpty()
                    ? Uni.createFrom().voidItem()
                    : workspace.append(draft -> draft.add(news.get())));
  }

  private void begin(Input.Say say, List<Memory.Section> briefings, String prefix, Draft draft) {
    if (draft.state().turn() != null) {
      ClientCalls.take(say.client().results(), agent, draft);
      ToolResults.endTurn(draft, agent, "The user sent a message", Endings.answered());
    }
    adoptClient(draft);
    String handle = prefix + "m" + (draft.state().counts().turns() + 1);
    List<Media> files = StoredFiles.add(draft, handle, say.files());
    PromptText shown = Views.ofRequest(say.text(), files, handle, draft.state(), agent.shares());
    String phase = agent.definition().phaseAfter(draft.state().root().phase()).name();
    draft.consume(say);
    draft.store(handle, say.text());
    draft.add(
        new Event.TurnStarted(
            say.id(),
            say.text(),
            handle,
            shown,
            Tokens.estimate(say.text(), files),
            phase,
            say.sender(),
            StoredFiles.logged(files)));
    files.stream()
        .filter(
            file -> file.kind() != Media.Kind.TEXT && !shown.media().contains(file.withoutData()))
        .forEach(
            file ->
                draft.add(new Event.InputRefused(say.id(), "file_over_budget", overBudget(file))));
    if (say.pin()) {
      orRefuse(
          say,
          "constraints_full",
          draft,
          () -> pin(new Input.Pin(say.id(), say.text(), null), draft));
    }
    agent.beginTurn(draft, briefings);
  }

  private static String overBudget(Media file) {
    return "The model was not shown %s: it takes about %d tokens, and this agent's budget has no room for that. Send less at once, or raise the budget."
        .formatted(file.name().isEmpty() ? file.handle() : file.name(), file.tokens());
  }

  private void resume(Input.Resume resume, Draft draft) {
    check(resume, draft.state());
    draft.add(new Event.ApprovalAnswered(resume.decisions()));
  }

  static void withdraw(NextStep.Withdraw withdrawal, Draft draft) {
    draft.consume(withdrawal.message());
    draft.consume(withdrawal.cancel());
    draft.add(
        new Event.InputRefused(
            withdrawal.message().id(),
            "withdrawn",
            "This message was withdrawn before its turn began."));
  }

  private void cancel(Input.Cancel cancel, Draft draft) {
    if (cancel.stops(draft.state().turn())) {
      ToolResults.endTurn(draft, agent, "The user stopped the turn", Endings.cancelled());
    }
  }

  /**
   * The user's own change takes effect on the very next call, though that costs the prompt cache.
   */
  private void repin(Input input, Draft draft) {
    pin(input, draft);
    if (draft.state().turn() != null) {
      agent.refresh(draft);
    }
  }

  private void pin(Input input, Draft draft) {
    draft.add(
        new Event.ConstraintsChanged(Pinning.after(input, draft.state(), agent.definition())));
  }

  private static void orRefuse(Input input, String code, Draft draft, Runnable action) {
    try {
      action.run();
    } catch (Refusal refusal) {
      draft.add(new Event.InputRefused(input.id(), code, refusal.getMessage()));
    }
  }

  private Uni<List<Memory.Section>> briefings(String user) {
    return Multi.createFrom()
        .iterable(agent.definition().briefings())
        .onItem()
        .transformToUniAndConcatenate(
            briefing ->
                text(briefing, user)
                    .map(text -> new Memory.Section(briefing.title(), text.strip())))
        .filter(section -> !section.text().isEmpty())
        .collect()
        .asList();
  }

  private static Uni<String> text(Briefing briefing, String user) {
    return Uni.createFrom()
        .deferred(() -> briefing.text(user))
        .replaceIfNullWith("")
        .ifNoItem()
        .after(BRIEFING_TIME)
        .fail()
        .onFailure()
        .invoke(
            failure ->
                LOG.errorf(failure, "The briefing \"%s\" could not be read", briefing.title()))
        .onFailure()
        .recoverWithItem("This could not be read just now. Tell the user if it matters.");
  }
}
