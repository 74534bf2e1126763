package referee;

import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.hadoop.ipc.CallQueueManager;
import org.apache.hadoop.ipc.DecayRpcScheduler;
import org.apache.hadoop.ipc.FairCallQueue;
import org.apache.hadoop.ipc.ProcessingDetails;
import org.apache.hadoop.ipc.ProcessingDetails.Timing;
import org.apache.hadoop.ipc.RpcScheduler;
import org.apache.hadoop.ipc.Schedulable;
import org.apache.hadoop.ipc.Server;
import org.apache.hadoop.ipc.StandbyException;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;
import org.apache.hadoop.security.UserGroupInformation;

/**
 * Puts random calls through the CallQueueManager that ipc.Server would make. It prints "put TIME USER LEVEL OUTCOME" for each,
 * "take TIME NUMBER" when one is served, and "resumed" when one that was blocked gets in. Arguments: the first seed, and how many.
 */
final class CallQueueRecording {
  private static final String IPC = "org.apache.hadoop.ipc.";
  private static final int STEPS = 300;
  private static final int HANDLERS = 2;
  private static final int CALL_MICROS = 300;

  private static final class Call implements Schedulable {
    final int number;
    final String user;
    final long arrivedMs = Clock.now;
    int level;

    Call(int number, String user) {
      this.number = number;
      this.user = user;
    }

    @Override
    public UserGroupInformation getUserGroupInformation() {
      return UserGroupInformation.createRemoteUser(user);
    }

    @Override
    public int getPriorityLevel() {
      return level;
    }
  }

  private final Draw draw;
  private final CallQueueManager<Call> manager;
  private final RpcScheduler scheduler;
  private final BlockingQueue<?> lastQueue;
  private Thread blockedReader;
  private int calls;

  public static void main(String[] args) throws Exception {
    DefaultMetricsSystem.setMiniClusterMode(true);
    long first = Long.parseLong(args[0]);
    for (long seed = first; seed < first + Long.parseLong(args[1]); seed++) {
      Clock.now = 0;
      new CallQueueRecording(new Draw(seed), 8030).play();
    }
    System.exit(0);
  }

  @SuppressWarnings("unchecked")
  private CallQueueRecording(Draw draw, int port) throws Exception {
    this.draw = draw;
    drawSettings("ipc." + port + ".");
    System.out.println("server " + port + " " + HANDLERS + " " + CALL_MICROS);
    manager = new CallQueueManager<>(
        (Class<? extends BlockingQueue<Call>>) invoke(Server.class, null, "getQueueClass", "ipc", port, draw.conf),
        (Class<? extends RpcScheduler>) invoke(Server.class, null, "getSchedulerClass", "ipc", port, draw.conf),
        (Boolean) invoke(Server.class, null, "getClientBackoffEnable", "ipc", port, draw.conf),
        HANDLERS * draw.conf.getInt("ipc.server.handler.queue.size", 0), "ipc." + port, draw.conf);
    scheduler = Timers.get(manager, "scheduler");
    BlockingQueue<?> queue = Timers.<AtomicReference<BlockingQueue<?>>>get(manager, "putRef").get();
    List<BlockingQueue<?>> queues = queue instanceof FairCallQueue ? Timers.get(queue, "queues") : List.of(queue);
    lastQueue = queues.get(queues.size() - 1);
  }

  private void drawSettings(String own) {
    draw.maybe(1, "ipc.server.handler.queue.size", 8, 9, 20);
    draw.maybe(0.9, draw.pick(own, own, "ipc.") + "callqueue.impl", IPC + "FairCallQueue");
    draw.maybe(0.6, draw.pick(own, "ipc.") + "scheduler.impl", IPC + "DecayRpcScheduler");
    draw.maybe(0.6, draw.pick(own, "ipc.") + "backoff.enable", true);
    draw.maybe(0.2, draw.pick(own, "ipc.") + "callqueue.overflow.trigger.failover", true);
    draw.maybe(0.3, draw.pick(own, "ipc.") + "cost-provider.impl", IPC + "WeightedTimeCostProvider");
    int levels = (Integer) draw.pick(4, 4, 2, 3, 5);
    draw.maybe(levels == 4 ? 0 : 1, own + draw.pick("scheduler.priority.levels", "faircallqueue.priority-levels"), levels);
    draw.maybe(0.4, own + "faircallqueue.multiplexer.weights", draw.list(levels, 1, 2, 5));
    draw.maybe(0.4, own + "callqueue.capacity.weights", draw.list(levels, 1, 2, 3));
    String decay = own + draw.pick("", "", "faircallqueue.") + "decay-scheduler.";
    draw.maybe(0.5, decay + "period-ms", 1000, 12000);
    draw.maybe(0.4, decay + "decay-factor", 0.2, 0.9);
    draw.maybe(0.4, decay + "thresholds", String.join(",", List.of("5", "20", "40", "70").subList(0, levels - 1)));
    draw.maybe(0.3, own + "decay-scheduler.service-users", "u0", "u1,u3");
    draw.maybe(0.6, own + "decay-scheduler.backoff.responsetime.enable", true);
    draw.maybe(0.7, own + "decay-scheduler.backoff.responsetime.thresholds", draw.list(levels, "1500", "3s", "9000ms", "1m"));
  }

  private void play() throws Exception {
    long period = scheduler instanceof DecayRpcScheduler ? Timers.<Long>get(scheduler, "decayPeriodMillis") : Long.MAX_VALUE;
    long nextSweep = period;
    double arrivals = 0.8;
    for (int step = 0; step < STEPS; step++) {
      Clock.now += draw.chance(0.004) ? 400_000 : draw.random.nextInt(300);
      for (; nextSweep <= Clock.now; nextSweep += period) {
        invoke(DecayRpcScheduler.class, scheduler, "forceDecay");
      }
      if (draw.chance(0.03)) {
        arrivals = (Double) draw.pick(0.3, 0.5, 0.8);
      }
      if (blockedReader == null && (manager.size() == 0 || draw.chance(arrivals))) {
        put(new Call(calls++, "u" + draw.pick(0, 0, 0, 0, 0, 0, 1, 1, 1, 2, 2, 3, 4)));
      } else {
        take();
      }
    }
    scheduler.stop();
  }

  /** Puts from another thread, since a full queue may block. */
  private void put(Call call) {
    call.level = scheduler.getPriorityLevel(call);
    AtomicReference<String> outcome = new AtomicReference<>("blocked");
    Thread reader = new Thread(() -> {
      try {
        manager.put(call);
        outcome.set("queued");
      } catch (IllegalStateException | InterruptedException e) {
        outcome.set(e.getCause().getCause() instanceof StandbyException ? "sent-on" : "busy");
      }
    });
    reader.start();
    blockedReader = staysBlocked(reader) ? reader : null;
    System.out.println("put " + Clock.now + " " + call.user + " " + call.level + " " + outcome.get());
  }

  private boolean staysBlocked(Thread reader) {
    while (reader.isAlive()) {
      if (lastQueue.remainingCapacity() == 0 && reader.getState() == Thread.State.WAITING) {
        return true;
      }
      Thread.yield();
    }
    return false;
  }

  private void take() throws Exception {
    Call call = manager.take();
    System.out.println("take " + Clock.now + " " + call.number);
    Constructor<ProcessingDetails> constructor = ProcessingDetails.class.getDeclaredConstructor(TimeUnit.class);
    constructor.setAccessible(true);
    ProcessingDetails details = constructor.newInstance(TimeUnit.NANOSECONDS);
    details.set(Timing.QUEUE, Clock.now - call.arrivedMs, TimeUnit.MILLISECONDS);
    details.set(Timing.PROCESSING, CALL_MICROS, TimeUnit.MICROSECONDS);
    details.set(Timing.LOCKFREE, CALL_MICROS, TimeUnit.MICROSECONDS);
    scheduler.addResponseTime("call", call, details);
    if (blockedReader != null && !staysBlocked(blockedReader)) {
      blockedReader = null;
      System.out.println("resumed");
    }
  }

  /** Calls a method that is not public. */
  private static Object invoke(Class<?> type, Object owner, String name, Object... arguments) throws ReflectiveOperationException {
    Method method = Arrays.stream(type.getDeclaredMethods())
        .filter(candidate -> candidate.getName().equals(name) && candidate.getParameterCount() == arguments.length).findFirst().orElseThrow();
    method.setAccessible(true);
    return method.invoke(owner, arguments);
  }
}
