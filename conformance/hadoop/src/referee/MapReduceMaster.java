package referee;

import java.lang.reflect.Proxy;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.mapreduce.v2.api.records.JobId;
import org.apache.hadoop.mapreduce.v2.api.records.TaskAttemptId;
import org.apache.hadoop.mapreduce.v2.api.records.TaskId;
import org.apache.hadoop.mapreduce.v2.api.records.TaskType;
import org.apache.hadoop.mapreduce.v2.app.MRAppMaster;
import org.apache.hadoop.mapreduce.v2.app.job.Job;
import org.apache.hadoop.mapreduce.v2.app.job.Task;
import org.apache.hadoop.mapreduce.v2.app.job.TaskAttempt;
import org.apache.hadoop.mapreduce.v2.app.job.event.JobEventType;
import org.apache.hadoop.mapreduce.v2.app.job.event.TaskAttemptContainerAssignedEvent;
import org.apache.hadoop.mapreduce.v2.app.job.event.TaskAttemptEvent;
import org.apache.hadoop.mapreduce.v2.app.job.event.TaskAttemptEventType;
import org.apache.hadoop.mapreduce.v2.app.rm.ContainerRequestEvent;
import org.apache.hadoop.mapreduce.v2.app.rm.RMContainerAllocator;
import org.apache.hadoop.mapreduce.v2.app.rm.preemption.NoopAMPreemptionPolicy;
import org.apache.hadoop.mapreduce.v2.util.MRBuilderUtils;
import org.apache.hadoop.yarn.api.ApplicationMasterProtocol;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.api.records.ContainerExitStatus;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;
import org.apache.hadoop.yarn.event.Event;
import org.apache.hadoop.yarn.event.EventHandler;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.attempt.RMAppAttempt;

/** Hadoop's own RMContainerAllocator, with a stand-in for the job and its tasks around it. */
@SuppressWarnings("rawtypes")
final class MapReduceMaster extends Master {
  private static final long QUEUED = -1;
  private static MRAppMaster outer;

  private static final class Attempt {
    App.Task task;
    Node.Process process;
    long workStartsMs = QUEUED;
  }

  private final class Allocator extends RMContainerAllocator {
    Allocator() {
      super(null, new Context(), new NoopAMPreemptionPolicy());
    }

    @Override
    protected ApplicationMasterProtocol createSchedulerProxy() {
      return MapReduceMaster.this;
    }

    void beat() throws Exception {
      heartbeat();
    }

    void request(ContainerRequestEvent event) {
      handleEvent(event);
    }
  }

  private final class Context extends MRAppMaster.RunningAppContext {
    Context() {
      outer.super(run.conf, null);
    }

    @Override
    public ApplicationId getApplicationID() {
      return app.id;
    }

    @Override
    public Job getJob(JobId id) {
      return standIn(Job.class);
    }

    @Override
    public EventHandler<Event> getEventHandler() {
      return events::add;
    }
  }

  private final ArrayDeque<Event> events = new ArrayDeque<>();
  private final Map<TaskAttemptId, Attempt> attempts = new LinkedHashMap<>();
  private final int[] total = new int[2];
  private final int[] completed = new int[2];
  private Allocator allocator;

  MapReduceMaster(Run run, App app, RMAppAttempt attempt) {
    super(run, app, attempt);
    if (outer == null) {
      outer = new MRAppMaster(attemptId, attempt.getMasterContainer().getId(), "", 0, 0, 0);
    }
  }

  @Override
  long heartbeatMs() {
    return run.conf.getLong("yarn.app.mapreduce.am.scheduler.heartbeat.interval-ms", 1000);
  }

  @Override
  void register() {
    allocator = new Allocator();
    allocator.init(run.conf);
    allocator.start();
    for (TaskType type : List.of(TaskType.MAP, TaskType.REDUCE)) {
      for (App.Task task : app.tasks) {
        if (typeOf(task) == type) {
          TaskId id = MRBuilderUtils.newTaskId(MRBuilderUtils.newJobId(app.id, app.id.getId()), total[type.ordinal()]++, type);
          if (task.done) {
            completed[type.ordinal()]++;
          } else {
            request(MRBuilderUtils.newTaskAttemptId(id, 0), task);
          }
        }
      }
    }
    handleEvents();
    finishIfDone();
  }

  @Override
  void heartbeat() throws Exception {
    allocator.beat();
    handleEvents();
  }

  private void handleEvents() {
    while (!events.isEmpty()) {
      Event event = events.poll();
      if (event instanceof TaskAttemptContainerAssignedEvent assigned) {
        launch(assigned.getTaskAttemptID(), assigned.getContainer());
      } else if (event.getType() == TaskAttemptEventType.TA_KILL) {
        retry(((TaskAttemptEvent) event).getTaskAttemptID());
      } else if (event.getType() == JobEventType.JOB_KILL) {
        finish(FinalApplicationStatus.KILLED);
      }
    }
  }

  private void request(TaskAttemptId id, App.Task task) {
    Attempt attempt = new Attempt();
    attempt.task = task;
    attempts.put(id, attempt);
    List<String> hosts = task.row.words("hosts");
    allocator.request(new ContainerRequestEvent(id, task.row.resource(), hosts.toArray(String[]::new), run.racks(hosts).toArray(String[]::new)));
  }

  private void launch(TaskAttemptId id, Container container) {
    Attempt attempt = attempts.get(id);
    attempt.process = run.start(container, () -> {});
    attempt.process.whenLaunched(() -> {
      attempt.workStartsMs = Clock.now + run.launchMs;
      if (isAlive() && (typeOf(attempt.task) == TaskType.MAP || completed[0] == total[0])) {
        work(id, attempt);
      }
    });
  }

  private void work(TaskAttemptId id, Attempt attempt) {
    long end = Math.max(Clock.now, attempt.workStartsMs) + attempt.task.row.number("duration_ms", 0);
    attempt.process.finishAt(end, () -> {
      if (isAlive()) {
        succeeded(id);
      }
    });
  }

  private void succeeded(TaskAttemptId id) {
    App.Task task = attempts.remove(id).task;
    task.done = true;
    completed[typeOf(task).ordinal()]++;
    if (typeOf(task) == TaskType.MAP && completed[0] == total[0]) {
      attempts.forEach((reduce, attempt) -> {
        if (attempt.workStartsMs != QUEUED) {
          work(reduce, attempt);
        }
      });
    }
    finishIfDone();
  }

  private void retry(TaskAttemptId id) {
    Attempt attempt = attempts.remove(id);
    if (attempt != null) {
      attempt.process.stop(ContainerExitStatus.KILLED_BY_APPMASTER);
      request(MRBuilderUtils.newTaskAttemptId(id.getTaskId(), id.getId() + 1), attempt.task);
    }
  }

  private void finishIfDone() {
    if (Arrays.equals(completed, total)) {
      finish(FinalApplicationStatus.SUCCEEDED);
    }
  }

  private static TaskType typeOf(App.Task task) {
    return task.stage.equals("reduce") ? TaskType.REDUCE : TaskType.MAP;
  }

  /** Answers what the allocator asks of a Job, Task or TaskAttempt. */
  private <T> T standIn(Class<T> type) {
    return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, (self, method, args) -> switch (method.getName()) {
      case "getID" -> MRBuilderUtils.newJobId(app.id, app.id.getId());
      case "getTotalMaps" -> total[0];
      case "getTotalReduces" -> total[1];
      case "getCompletedMaps" -> completed[0];
      case "getCompletedReduces" -> completed[1];
      case "getProgress" -> 0f;
      case "getTask" -> standIn(Task.class);
      case "getAttempt" -> standIn(TaskAttempt.class);
      case "setQueueName", "setJobPriority" -> null;
      default -> throw new UnsupportedOperationException(method.getName());
    }));
  }
}
