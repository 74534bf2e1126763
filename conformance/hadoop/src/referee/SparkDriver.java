package referee;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext;
import org.apache.spark.SparkEnv;
import org.apache.spark.resource.ResourceProfile$;
import org.apache.spark.scheduler.TaskSchedulerImpl;
import org.apache.spark.scheduler.WorkerOffer;
import org.apache.spark.scheduler.cluster.YarnClusterSchedulerBackend;
import scala.collection.IndexedSeq;
import scala.collection.JavaConverters;
import scala.collection.Seq;

/** One attempt's SparkContext, which is Spark's own, from its start to its stop. */
final class SparkDriver {
  private static final String POOL = "yarnsim.spark.pool.";
  /** The driver whose code is running. Spark expects one in a JVM, and keeps some of its state in globals. */
  static SparkDriver current;

  static {
    // Spark logs through SLF4J, but its rack resolver would start all of Log4j 2 just to set this level.
    System.setProperty("log4j2.loggerContextFactory", "org.apache.logging.log4j.simple.SimpleLoggerContextFactory");
    System.setProperty("org.apache.logging.log4j.simplelog.level", "WARN");
  }

  final SparkMaster master;
  final SparkConf conf;
  final SparkLoop loop = new SparkLoop(this);
  final SparkRpc rpc;
  final Map<String, SparkExecutor> executors = new LinkedHashMap<>();
  SparkContext context;
  YarnClusterSchedulerBackend backend;
  SparkProgram program;
  int profiles;
  private boolean stopped;

  SparkDriver(SparkMaster master) throws IOException {
    this.master = master;
    conf = configuration(master.app);
    rpc = new SparkRpc(conf, loop);
  }

  void becomeCurrent() {
    if (current != this) {
      current = this;
      SparkEnv.set(context == null ? null : context.env());
      ResourceProfile$.MODULE$.clearDefaultProfile();
    }
  }

  void start() {
    context = new SparkContext(conf);
    backend = (YarnClusterSchedulerBackend) context.schedulerBackend();
    program = new SparkProgram(this);
    loop.post(this::openGateIfReady);
    loop.after(conf.getTimeAsMs("spark.scheduler.maxRegisteredResourcesWaitingTime", "30s"), this::openGateIfReady);
  }

  void openGateIfReady() {
    if (!program.hasBegun() && backend.isReady()) {
      program.begin();
    }
  }

  boolean isRunning() {
    return !stopped && master.isAlive();
  }

  void stop(boolean succeeded) {
    if (stopped) {
      return;
    }
    stopped = true;
    backend.stop(0);
    executors.values().stream().filter(SparkExecutor::isStarting).forEach(executor -> master.release(executor.id));
    master.conclude(succeeded);
  }

  /** Stands for Spark's random shuffle of offers. */
  IndexedSeq<WorkerOffer> rotate(Seq<WorkerOffer> offers) {
    TaskSchedulerImpl scheduler = (TaskSchedulerImpl) context.taskScheduler();
    List<WorkerOffer> order = new ArrayList<>(JavaConverters.seqAsJavaList(offers));
    order.sort(Comparator.<WorkerOffer, Boolean>comparing(offer -> offer.cores() < scheduler.CPUS_PER_TASK())
        .thenComparingInt(offer -> Integer.parseInt(offer.executorId())));
    int free = (int) order.stream().filter(offer -> offer.cores() >= scheduler.CPUS_PER_TASK()).count();
    if (free > 0) {
      long draw = Hooks.splitMix64(scheduler.nextTaskId().get() + ((long) master.app.index << 32));
      Collections.rotate(order.subList(0, free), -(int) Long.remainderUnsigned(draw, free));
    }
    return JavaConverters.asScalaBuffer(order).toIndexedSeq();
  }

  static Resource defaultSize(App app) {
    return app.tasks.get(app.tasks.size() - 1).row.resource();
  }

  private static SparkConf configuration(App app) throws IOException {
    SparkConf conf = new SparkConf(false).setMaster("yarn").setAppName(app.own.text("app_id"))
        .set("spark.yarn.app.id", app.id.toString()).set("spark.driver.host", "localhost").set("spark.ui.enabled", "false");
    app.properties().forEach(conf::set);
    if (!conf.get("spark.submit.deployMode", "").equals("cluster")) {
      throw new IllegalArgumentException("the referee needs conf.spark.submit.deployMode to be cluster");
    }
    Resource size = defaultSize(app);
    if (!conf.contains("spark.executor.memory")) {
      conf.set("spark.executor.memory", size.getMemorySize() + "m").set("spark.executor.memoryOverhead", "0");
    }
    conf.setIfMissing("spark.executor.cores", String.valueOf(size.getVirtualCores()));
    String pools = pools(app);
    if (!pools.isEmpty()) {
      Path file = Files.writeString(Files.createTempFile("pools", ".xml"), "<allocations>" + pools + "</allocations>");
      conf.set("spark.scheduler.allocation.file", file.toUri().toString());
    }
    return conf;
  }

  /** The elements of the allocation file that the application's properties stand for. */
  private static String pools(App app) {
    Map<String, String> pools = new TreeMap<>();
    app.properties().forEach((key, value) -> {
      if (key.startsWith(POOL)) {
        String[] nameAndSetting = key.substring(POOL.length()).split("\\.");
        pools.merge(nameAndSetting[0], "<%1$s>%2$s</%1$s>".formatted(nameAndSetting[1], value), String::concat);
      }
    });
    return pools.entrySet().stream().map(pool -> "<pool name='" + pool.getKey() + "'>" + pool.getValue() + "</pool>")
        .collect(Collectors.joining());
  }
}
