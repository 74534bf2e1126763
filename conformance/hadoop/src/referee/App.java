package referee;

import java.security.PrivilegedExceptionAction;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.api.protocolrecords.KillApplicationRequest;
import org.apache.hadoop.yarn.api.protocolrecords.SubmitApplicationRequest;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationSubmissionContext;
import org.apache.hadoop.yarn.api.records.ContainerLaunchContext;
import org.apache.hadoop.yarn.api.records.Priority;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.RMApp;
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

  void submit(Run run) throws Exception {
    Resource size = Resource.newInstance(own.number("am_memory_mb", type().equals("mapreduce") ? 1536 : 1024), (int) own.number("am_vcores", 1));
    ApplicationSubmissionContext context = ApplicationSubmissionContext.newInstance(id, own.text("app_id"),
        own.text("queue", "default"), Priority.newInstance((int) own.number("priority", 0)),
        Records.newRecord(ContainerLaunchContext.class), false, true, 0, size);
    context.setReservationID(Booking.of(this));
    context.setQueue(Plans.submittedAs(context.getQueue()));
    if (!own.cells().containsKey("priority")) {
      context.setPriority(null);
    }
    Constraints.label(context, own, run);
    context.setApplicationTags(java.util.Set.copyOf(own.words("tags")));
    try {
      asUser(() -> run.rm.getClientRMService().submitApplication(SubmitApplicationRequest.newInstance(context)));
    } catch (java.lang.reflect.UndeclaredThrowableException e) {
      if (!(e.getCause() instanceof YarnException)) {
        throw e;
      }
      refusal = e.getCause().getMessage();
    }
    inManager = run.rm.getRMContext().getRMApps().get(id);
  }

  void kill(Run run) throws Exception {
    asUser(() -> run.rm.getClientRMService().forceKillApplication(KillApplicationRequest.newInstance(id)));
  }

  private void asUser(PrivilegedExceptionAction<?> call) throws Exception {
    UserGroupInformation.createRemoteUser(own.text("user", "user")).doAs(call);
  }
}
