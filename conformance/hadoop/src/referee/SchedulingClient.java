package referee;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.IntFunction;
import org.apache.hadoop.yarn.api.protocolrecords.AllocateRequest;
import org.apache.hadoop.yarn.api.protocolrecords.AllocateResponse;
import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.api.records.ContainerStatus;
import org.apache.hadoop.yarn.api.records.ExecutionTypeRequest;
import org.apache.hadoop.yarn.api.records.Priority;
import org.apache.hadoop.yarn.api.records.RejectedSchedulingRequest;
import org.apache.hadoop.yarn.api.records.ResourceRequest;
import org.apache.hadoop.yarn.api.records.ResourceSizing;
import org.apache.hadoop.yarn.api.records.SchedulingRequest;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.exceptions.InvalidResourceRequestException;
import org.apache.hadoop.yarn.exceptions.YarnException;

/** Sends an AM's asks as scheduling requests, if its application has allocation tags or a constraint. */
final class SchedulingClient {
  private final Master master;
  private final IntFunction<Row> rowOfPriority;
  private final boolean needed;
  private final boolean processed;
  /** These are by priority. The placement processor has yet to answer for the unanswered. */
  private final Map<Integer, Integer> wanted = new HashMap<>();
  private final Map<Integer, Integer> unanswered = new HashMap<>();
  private final Set<Integer> due = new TreeSet<>();
  private final Set<ContainerId> received = new HashSet<>();

  SchedulingClient(Master master, IntFunction<Row> rowOfPriority) {
    this.master = master;
    this.rowOfPriority = rowOfPriority;
    needed = master.app.own.cells().containsKey("allocation_tags") || master.app.own.cells().containsKey("constraint");
    processed = YarnConfiguration.PROCESSOR_RM_PLACEMENT_CONSTRAINTS_HANDLER.equals(master.run.conf.get(YarnConfiguration.RM_PLACEMENT_CONSTRAINTS_HANDLER));
  }

  AllocateResponse allocate(AllocateRequest request) throws Exception {
    if (!needed) {
      return master.allocate(request);
    }
    for (ResourceRequest ask : request.getAskList()) {
      wanted.put(ask.getPriority().getPriority(), ask.getNumContainers());
      due.add(ask.getPriority().getPriority());
    }
    request.setAskList(List.of());
    request.setSchedulingRequests(takeRequests());
    AllocateResponse response;
    try {
      response = master.allocate(request);
    } catch (YarnException e) {
      throw String.valueOf(e.getMessage()).contains("cannot handle placement constraints") ? new InvalidResourceRequestException(e) : e;
    }
    answered(response);
    return response;
  }

  private List<SchedulingRequest> takeRequests() throws Exception {
    List<SchedulingRequest> requests = new ArrayList<>();
    for (int priority : due) {
      int count = wanted.get(priority);
      if (processed) {
        count -= unanswered.getOrDefault(priority, 0);
        if (count <= 0) {
          continue;
        }
        unanswered.merge(priority, count, Integer::sum);
      }
      Row row = rowOfPriority.apply(priority);
      List<String> tags = row.words("allocation_tags").isEmpty() ? List.of(row.text("stage", "main")) : row.words("allocation_tags");
      requests.add(SchedulingRequest.newInstance(0, Priority.newInstance(priority), ExecutionTypeRequest.newInstance(), new LinkedHashSet<>(tags),
          ResourceSizing.newInstance(count, row.resource()), Constraints.of(row, master.run)));
    }
    due.clear();
    return requests;
  }

  private void answered(AllocateResponse response) {
    for (Container container : response.getAllocatedContainers()) {
      received.add(container.getId());
      settle(container.getPriority().getPriority(), 1);
    }
    for (RejectedSchedulingRequest rejected : response.getRejectedSchedulingRequests()) {
      int priority = rejected.getRequest().getPriority().getPriority();
      settle(priority, rejected.getRequest().getResourceSizing().getNumAllocations());
      askAgain(priority);
    }
    for (ContainerStatus status : response.getCompletedContainersStatuses()) {
      ContainerId id = status.getContainerId();
      if (!received.remove(id) && id.getApplicationAttemptId().equals(master.attemptId)) {
        unanswered.clear();
        wanted.keySet().forEach(this::askAgain);
      }
    }
  }

  private void settle(int priority, int containers) {
    unanswered.computeIfPresent(priority, (key, count) -> Math.max(count - containers, 0));
  }

  private void askAgain(int priority) {
    if (wanted.getOrDefault(priority, 0) > 0) {
      due.add(priority);
    }
  }
}
