package referee;

import java.lang.reflect.Field;
import java.util.List;
import java.util.concurrent.PriorityBlockingQueue;
import org.apache.hadoop.yarn.server.resourcemanager.RMContext;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.FairScheduler;

/** Runs the ResourceManager's background threads as events, one pass at a time. */
final class Timers {
  private static FairScheduler fair;
  private static Clock.Event fairUpdate;

  static void start(Manager rm) throws Exception {
    RMContext context = rm.getRMContext();
    List<Object> monitors = List.of(context.getContainerAllocationExpirer(), context.getAMLivelinessMonitor(),
        context.getAMFinishingMonitor(), context.getRMAppLifetimeMonitor(), get(rm, "nmLivelinessMonitor"));
    for (Object monitor : monitors) {
      Thread checker = get(monitor, "checkerThread");
      long period = get(monitor, "monitorInterval");
      Clock.every(0, period, Clock.Kind.LIVENESS, monitors.indexOf(monitor), checker::run);
    }
    if (rm.getResourceScheduler() instanceof FairScheduler scheduler) {
      fair = scheduler;
      if (get(fair, "preemptionThread") != null) {
        neverBlock(get(get(fair, "context"), "starvedApps"));
      }
      fairUpdateAt(0);
    }
  }

  static void fairUpdateAt(long time) {
    if (fairUpdate != null) {
      fairUpdate.cancel();
    }
    fairUpdate = Clock.at(time, Clock.Kind.FAIR_UPDATE, 0, () -> {
      fair.update();
      Thread preemption = get(fair, "preemptionThread");
      if (preemption != null) {
        preemption.run();
      }
      fairUpdateAt(Clock.now + Timers.<Long>get(fair, "updateInterval"));
    });
  }

  /** Makes the preemption thread return, not wait, once no application is starved. */
  private static void neverBlock(Object starvedApps) throws Exception {
    PriorityBlockingQueue<Object> original = get(starvedApps, "appsToProcess");
    field(starvedApps, "appsToProcess").set(starvedApps, new PriorityBlockingQueue<Object>(10, original.comparator()) {
      @Override
      public Object take() throws InterruptedException {
        if (isEmpty()) {
          throw new InterruptedException();
        }
        return poll();
      }
    });
  }

  @SuppressWarnings("unchecked")
  static <T> T get(Object owner, String name) throws Exception {
    return (T) field(owner, name).get(owner);
  }

  static Field field(Object owner, String name) throws NoSuchFieldException {
    for (Class<?> type = owner.getClass(); type != null; type = type.getSuperclass()) {
      for (Field field : type.getDeclaredFields()) {
        if (field.getName().equals(name)) {
          field.setAccessible(true);
          return field;
        }
      }
    }
    throw new NoSuchFieldException(name);
  }
}
