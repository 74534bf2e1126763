package referee;

import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.TimerTask;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.yarn.server.resourcemanager.rmcontainer.RMContainer;
import org.apache.hadoop.yarn.server.resourcemanager.rmcontainer.RMContainerEvent;

/** What Hadoop calls in place of the JDK's clocks and timers. */
public final class Hooks {
  static final long EPOCH = Agent.SHUFFLE ? 1_755_555_555_557L : 1_700_000_000_000L;
  /** Makes a sleep move the clock, for a recording of one caller. */
  static boolean sleepsPass;
  private static int monitors;

  public static long currentTimeMillis() {
    return EPOCH + Clock.now;
  }

  public static long nanoTime() {
    return currentTimeMillis() * 1_000_000;
  }

  /** Ends a background loop after one pass, so that {@link Timers} can run it as an event. */
  public static void sleep(long ms) throws InterruptedException {
    if (!sleepsPass) {
      throw new InterruptedException();
    }
    Clock.now += ms;
  }

  /** Stands for chance, in a way that yarnsim can repeat. */
  static long splitMix64(long seed) {
    long z = seed + 0x9E3779B97F4A7C15L;
    z = (z ^ z >>> 30) * 0xBF58476D1CE4E5B9L;
    z = (z ^ z >>> 27) * 0x94D049BB133111EBL;
    return z ^ z >>> 31;
  }

  public static void fairKill(Object timer, TimerTask task, long delay) {
    Clock.at(Clock.now + delay, Clock.Kind.FAIR_KILL, 0, task::run);
  }

  public static void fairUpdateNow(Object scheduler) {
    Timers.fairUpdateAt(Clock.now);
  }

  public static ScheduledFuture<?> monitor(Object pool, Runnable task, long first, long period, TimeUnit unit) {
    Clock.every(Clock.now + unit.toMillis(first), unit.toMillis(period), Clock.Kind.MONITOR, monitors++, task::run);
    return null;
  }

  public static ScheduledFuture<?> sortNodes(Object pool, Runnable task, long first, long period, TimeUnit unit) {
    Clock.every(Clock.now + unit.toMillis(first), unit.toMillis(period), Clock.Kind.MONITOR, Integer.MAX_VALUE, task::run);
    // The sorter takes a future as the sign that it runs. This one is never due.
    return ((ScheduledExecutorService) pool).schedule(() -> {}, Long.MAX_VALUE, TimeUnit.DAYS);
  }

  public static void watchDecommissioning(Object timer, TimerTask task, long first, long period) {
    Clock.every(first, period, Clock.Kind.LIVENESS, Integer.MAX_VALUE, task::run);
  }

  public static ScheduledFuture<?> drop(Object pool, Runnable task, long first, long period, TimeUnit unit) {
    return null;
  }

  public static void drop(Object timer, TimerTask task, long delay) {}

  public static void drop(Object timer, TimerTask task, long delay, long period) {}

  /**
   * Preemption drops a partition from a table as it goes through the keys, which throws unless that key is the last.
   * In Java's own order a lone label is the last, and in insertion order it is not.
   */
  public static <K> Set<K> keysAsOfNow(Map<K, ?> table) {
    return new LinkedHashSet<>(table.keySet());
  }

  public static void containerEvent(Object container, Object event) {
    Results.observe((RMContainer) container, (RMContainerEvent) event);
  }
}
