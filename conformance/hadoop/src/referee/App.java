package referee;

import java.lang.reflect.UndeclaredThrowableException;
import java.security.PrivilegedExceptionAction;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.api.protocolrecords.SubmitApplicationRequest;
import org.apache.hadoop.yarn.api.records.ApplicationAccessType;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationSubmissionContext;
import org.apache.hadoop.yarn.api.records.ApplicationTimeoutType;
import org.apache.hadoop.yarn.api.records.ContainerLaunchContext;
import org.apache.hadoop.yarn.api.records.Priority;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.RMApp;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.attempt.RMAppAttempt;
import org.apache.hadoop.yarn.util.Records;

/** One application of the trace, and the client that submits it. */
final class App {
  /** A task. Once done it stays done, across AM attempts too. */
  static final class Task {
    final Row row;
    final String stage;
    boolean done;

    Task(Row row) {
      this.row = row;
      this.stage = row.text("stage", "main");
    }
  }

  /** The application's own columns, gathered from all its rows. */
  final Row own = new Row(new HashMap<>());
  final List<Task> tasks = new ArrayList<>();
  int index;
  ApplicationId id;
  RMApp inManager;
  String refusal;
  Master master;

  void add(Row row) {
    row.cells().forEach(own.cells()::putIfAbsent);
    for (long i = row.number("count", 1); i > 0; i--) {
      tasks.add(new Task(row));
    }
  }

  String type() {
    return own.text("app_type", "generic");
  }

  /** The properties that the application's conf.* columns set. */
  Map<String, String> properties() {
    Map<String, String> properties = new TreeMap<>();
    own.cells().forEach((column, value) -> {
      if (column.startsWith("conf.")) {
        properties.put(column.substring("conf.".length()), value);
      }
    });
    return properties;
  }

  long submitMs() {
    return Long.parseLong(own.text("submit_ms"));
  }

  boolean isUnmanaged() {
    return Boolean.parseBoolean(own.text("unmanaged_am", "false"));
  }

  void submit(Run run) throws Exception {
    SubmitApplicationRequest request = SubmitApplicationRequest.newInstance(submissionContext(run));
    refusal = refusalOf(own.text("user", "user"),
        () -> Operations.fromHost(run, own.text("submit_host", ""), () -> run.rm.getClientRMService().submitApplication(request)));
    inManager = run.rm.getRMContext().getRMApps().get(id);
    if (isUnmanaged() && inManager != null) {
      run.rm.drain();
      startUnmanagedMaster(run, inManager.getCurrentAppAttempt());
    }
  }

  private ApplicationSubmissionContext submissionContext(Run run) {
    Resource size = Resource.newInstance(own.number("am_memory_mb", type().equals("mapreduce") ? 1536 : 1024), (int) own.number("am_vcores", 1));
    ContainerLaunchContext launch = Records.newRecord(ContainerLaunchContext.class);
    launch.setApplicationACLs(Map.of(ApplicationAccessType.MODIFY_APP, own.text("modify_acl", " ")));
    ApplicationSubmissionContext context = ApplicationSubmissionContext.newInstance(id, own.text("app_id"),
        own.text("queue", "default"), Priority.newInstance((int) own.number("priority", 0)), launch, isUnmanaged(), true, 0, size);
    context.setReservationID(Booking.of(this));
    context.setQueue(Plans.submittedAs(context.getQueue()));
    if (!own.cells().containsKey("priority")) {
      context.setPriority(null);
    }
    if (own.number("lifetime_ms", 0) > 0) {
      context.setApplicationTimeouts(Map.of(ApplicationTimeoutType.LIFETIME, (own.number("lifetime_ms", 0) + 999) / 1000));
    }
    Constraints.label(context, own, run);
    context.setApplicationTags(new HashSet<>(own.words("tags")));
    return context;
  }

  /** The attempt is null if the scheduler has refused the application. */
  private void startUnmanagedMaster(Run run, RMAppAttempt attempt) {
    if (attempt != null) {
      Results.started(id);
      master = new GenericMaster(run, this, attempt);
    }
  }

  /** Makes a call as a user. Returns the reason for which the ResourceManager refuses it, or null. */
  static String refusalOf(String user, PrivilegedExceptionAction<?> call) throws Exception {
    try {
      UserGroupInformation.createRemoteUser(user).doAs(call);
      return null;
    } catch (UndeclaredThrowableException e) {
      if (!(e.getCause() instanceof YarnException)) {
        throw e;
      }
      return e.getCause().getMessage();
    }
  }
}
