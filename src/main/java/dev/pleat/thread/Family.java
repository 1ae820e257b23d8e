package dev.pleat.thread;

import static java.util.Objects.requireNonNull;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A thread and the branches that have grown from it. A branch holds only its own entries and
 * results, and reads the earlier ones from its relatives.
 *
 * @param members the oldest first
 */
public record Family(List<Member> members) {
  /**
   * One thread of a family.
   *
   * @param parent holds the entry at {@code base}; absent if that is 0
   * @param base the last position that it reads from a relative
   * @param forkedAt the position at which it branched. It is past {@code base} once the thread has
   *     inherited entries from a deleted relative.
   * @param turn the number of the first turn in which it differs
   * @param alias the thread id under which an AG-UI client carries on in this branch
   */
  public record Member(
      String id,
      @Nullable String parent,
      long base,
      long forkedAt,
      int turn,
      @Nullable String alias) {
    Member readingFrom(@Nullable String holder, long upTo) {
      return new Member(id, holder, upTo, forkedAt, turn, alias);
    }
  }

  /**
   * The threads that share all turns before this one, and differ from there.
   *
   * @param threads the oldest first
   */
  public record Versions(int turn, List<String> threads) {}

  /** The family of a thread that has never been forked. */
  public static Family of(String threadId) {
    return new Family(List.of(new Member(threadId, null, 0, 0, 0, null)));
  }

  /** Whether there is one thread, which has never had a relative to hear from. */
  boolean isAlone() {
    return members.size() == 1 && members.get(0).forkedAt() == 0 && members.get(0).turn() == 0;
  }

  public Optional<Member> find(String threadId) {
    return members.stream().filter(each -> each.id().equals(threadId)).findFirst();
  }

  /** The branches that a client reaches under this id, the oldest first. */
  public List<String> aliasedAs(String threadId) {
    return members.stream().filter(each -> threadId.equals(each.alias())).map(Member::id).toList();
  }

  public List<String> ids() {
    return members.stream().map(Member::id).toList();
  }

  /** The member that stores the entry at this position of a thread's log. */
  public Member holder(String threadId, long position) {
    Member member = find(threadId).orElseThrow();
    while (position <= member.base() && member.parent() != null) {
      member = find(member.parent()).orElseThrow();
    }
    return member;
  }

  /** The last position of a thread's log that it reads from this member. */
  public long lastHeld(String threadId, Member holder) {
    long last = Long.MAX_VALUE;
    for (Member member = find(threadId).orElseThrow();
        !member.equals(holder);
        member = find(requireNonNull(member.parent())).orElseThrow()) {
      last = member.base();
    }
    return last;
  }

  /** The family with a new branch of one of its members. */
  public Family with(
      String branchId, String sourceId, long position, int turn, @Nullable String alias) {
    String parent = position == 0 ? null : holder(sourceId, position).id();
    return new Family(
        Lists.plus(members, new Member(branchId, parent, position, position, turn, alias)));
  }

  /** The branch that reads the most from a thread, and so takes that part over when it goes. */
  public Optional<Member> heir(String threadId) {
    return members.stream()
        .filter(each -> threadId.equals(each.parent()))
        .max(Comparator.comparingLong(Member::base));
  }

  /** The family once a member has handed what it shares to its heir. */
  public Family without(Member gone) {
    String heir = heir(gone.id()).map(Member::id).orElse(null);
    return new Family(
        Lists.map(
            Lists.without(members, gone::equals),
            each -> {
              if (each.id().equals(heir)) {
                return each.readingFrom(gone.parent(), gone.base());
              }
              return gone.id().equals(each.parent()) ? each.readingFrom(heir, each.base()) : each;
            }));
  }

  /** Each turn of a thread that has other versions. The thread itself stands for its own. */
  public List<Versions> versions(String threadId) {
    Map<Long, Versions> byPosition = new TreeMap<>();
    for (Member branch : members) {
      if (branch.turn() > 0 && sharesUpTo(branch.id(), threadId, branch.forkedAt())) {
        byPosition.computeIfAbsent(
            branch.forkedAt(), at -> new Versions(branch.turn(), after(at, threadId)));
      }
    }
    return byPosition.values().stream().filter(each -> each.threads().size() > 1).toList();
  }

  private List<String> after(long position, String threadId) {
    Member own = holder(threadId, position + 1);
    return members.stream()
        .filter(each -> each.base() <= position && sharesUpTo(each.id(), threadId, position))
        .map(each -> each.equals(own) ? threadId : each.id())
        .toList();
  }

  private boolean sharesUpTo(String one, String other, long position) {
    return position == 0 || holder(one, position).equals(holder(other, position));
  }
}
