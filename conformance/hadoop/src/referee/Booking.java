package referee;

import java.io.IOException;
import java.lang.reflect.UndeclaredThrowableException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.PrivilegedExceptionAction;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.api.protocolrecords.GetNewReservationRequest;
import org.apache.hadoop.yarn.api.protocolrecords.ReservationSubmissionRequest;
import org.apache.hadoop.yarn.api.records.ReservationDefinition;
import org.apache.hadoop.yarn.api.records.ReservationId;
import org.apache.hadoop.yarn.api.records.ReservationRequest;
import org.apache.hadoop.yarn.api.records.ReservationRequestInterpreter;
import org.apache.hadoop.yarn.api.records.ReservationRequests;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.apache.hadoop.yarn.server.resourcemanager.ClientRMService;
import org.apache.hadoop.yarn.server.resourcemanager.reservation.ReservationAllocation;

/** One reservation of the trace, and the client that books it. Its first application has all its columns. */
public final class Booking {
  /** The reservation system's clock starts at a midnight, as a trace without a calendar does. */
  private static final long MIDNIGHT = 20_160 * TimeUnit.DAYS.toMillis(1);
  private static final Map<String, Booking> byName = new LinkedHashMap<>();

  private final Row columns;
  private ReservationId accepted;
  private String outcome = ",,";

  private Booking(Row columns) {
    this.columns = columns;
  }

  /** What UTCClock calls, which only the reservation system reads. */
  public static long now(Object calendar) {
    return MIDNIGHT + Clock.now;
  }

  /** Has each reservation booked before the submissions of its millisecond. */
  static void schedule(Run run) {
    Plans.run = run;
    for (App app : run.apps) {
      String name = app.own.text("reservation", null);
      if (name != null && !byName.containsKey(name)) {
        Booking booking = new Booking(app.own);
        byName.put(name, booking);
        long time = Math.max(app.submitMs() - app.own.number("reservation_lead_ms", 0), 0);
        Clock.at(time, Clock.Kind.SUBMIT, Integer.MIN_VALUE + app.index, () -> booking.submit(run));
      }
    }
  }

  /** Returns the reservation that an application is submitted to, or null if it names none or that was refused. */
  static ReservationId of(App app) {
    Booking booking = byName.get(app.own.text("reservation", null));
    return booking == null ? null : booking.accepted;
  }

  private void submit(Run run) throws Exception {
    ClientRMService clients = run.rm.getClientRMService();
    String queue = Plans.fullPath(columns.text("queue", "default"));
    PrivilegedExceptionAction<ReservationId> call = () -> {
      ReservationId id = clients.getNewReservation(GetNewReservationRequest.newInstance()).getReservationId();
      clients.submitReservation(ReservationSubmissionRequest.newInstance(definition(), queue, id));
      return id;
    };
    try {
      accepted = UserGroupInformation.createRemoteUser(columns.text("user", "user")).doAs(call);
      ReservationAllocation allocation = run.rm.getRMContext().getReservationSystem().getPlan(queue).getReservationById(accepted);
      Plans.mend();
      outcome = "true," + (allocation == null ? "" : steps(allocation)) + ",";
    } catch (UndeclaredThrowableException e) {
      if (!(e.getCause() instanceof YarnException)) {
        throw e;
      }
      outcome = "false,," + e.getCause().getMessage().replaceAll("[,\"\\s]+", " ").replaceAll("org\\S*\\.", "").strip();
    }
  }

  private ReservationDefinition definition() {
    Resource size = Resource.newInstance(columns.number("reservation_memory_mb", 0), (int) columns.number("reservation_vcores", 0));
    int containers = Integer.parseInt(columns.text("reservation_containers"));
    int gang = (int) columns.number("reservation_gang", containers);
    ReservationRequest request = ReservationRequest.newInstance(size, containers, gang, Long.parseLong(columns.text("reservation_duration_ms")));
    ReservationDefinition definition = ReservationDefinition.newInstance(MIDNIGHT + columns.number("submit_ms", 0),
        MIDNIGHT + Long.parseLong(columns.text("deadline_ms")),
        ReservationRequests.newInstance(List.of(request), ReservationRequestInterpreter.R_ALL), columns.text("reservation"));
    definition.setRecurrenceExpression(columns.text("reservation_period_ms", "0"));
    return definition;
  }

  /** Lists when the booked memory changes within the window, and to what. */
  private static String steps(ReservationAllocation allocation) {
    List<String> steps = new ArrayList<>();
    long memory = 0;
    List<Long> times = new ArrayList<>(List.of(allocation.getStartTime()));
    times.addAll(allocation.getResourcesOverTime(allocation.getStartTime(), allocation.getEndTime()).getCumulative().keySet());
    times.add(allocation.getEndTime());
    for (long time : times) {
      long next = allocation.getResourcesAtTime(time).getMemorySize();
      if (time >= allocation.getStartTime() && time <= allocation.getEndTime() && next != memory) {
        steps.add((time - MIDNIGHT) + "=" + next);
        memory = next;
      }
    }
    return String.join(" ", steps);
  }

  static void write(Path folder) throws IOException {
    if (!byName.isEmpty()) {
      List<String> lines = new ArrayList<>(List.of("reservation,accepted,planned_mb,diagnostics"));
      byName.forEach((name, booking) -> lines.add(name + "," + booking.outcome));
      Files.write(folder.resolve("reservations.csv"), lines);
    }
  }
}
