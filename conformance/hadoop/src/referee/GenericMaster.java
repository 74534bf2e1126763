package referee;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.apache.hadoop.yarn.api.protocolrecords.AllocateRequest;
import org.apache.hadoop.yarn.api.protocolrecords.AllocateResponse;
import org.apache.hadoop.yarn.api.protocolrecords.RegisterApplicationMasterRequest;
import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.api.records.ContainerExitStatus;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.api.records.ContainerStatus;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;
import org.apache.hadoop.yarn.api.records.Priority;
import org.apache.hadoop.yarn.api.records.ResourceRequest;
import org.apache.hadoop.yarn.exceptions.InvalidResourceRequestException;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.attempt.RMAppAttempt;

/** The AM of a `generic` application: stages of tasks, one container each. */
final class GenericMaster extends Master {
  /** The tasks that share a stage, size and label, and so one request priority. */
  private final class Group {
    final Priority priority = Priority.newInstance(groups.size() + 1);
    final Row sample;
    final LinkedList<App.Task> waiting = new LinkedList<>();
    final Map<String, Integer> wanted = new HashMap<>();
    final Set<String> changed = new TreeSet<>();

    Group(Row sample) {
      this.sample = sample;
    }

    void count(App.Task task, int delta) {
      Set<String> places = new HashSet<>(task.row.words("hosts"));
      places.addAll(run.racks(task.row.words("hosts")));
      places.add(ResourceRequest.ANY);
      places.forEach(place -> wanted.merge(place, delta, Integer::sum));
      changed.addAll(places);
    }

    App.Task take(String host) {
      String rack = run.racks(List.of(host)).iterator().next();
      List<Predicate<List<String>>> preferences = List.of(hosts -> hosts.contains(host), hosts -> run.racks(hosts).contains(rack), hosts -> true);
      for (Predicate<List<String>> fits : wanted.size() > 1 ? preferences : preferences.subList(2, 3)) {
        for (Iterator<App.Task> tasks = waiting.iterator(); tasks.hasNext(); ) {
          App.Task task = tasks.next();
          if (fits.test(task.row.words("hosts"))) {
            tasks.remove();
            count(task, -1);
            return task;
          }
        }
      }
      return null;
    }
  }

  private final Map<List<Object>, Group> byKey = new HashMap<>();
  private final List<Group> groups = new ArrayList<>();
  private final Map<String, List<App.Task>> blocked = new LinkedHashMap<>();
  private final Map<String, Integer> unfinished = new HashMap<>();
  private final Map<ContainerId, App.Task> running = new HashMap<>();
  private final List<ContainerId> surplus = new ArrayList<>();
  private final SchedulingClient scheduling = new SchedulingClient(this, priority -> groups.get(priority - 1).sample);
  private Sizes sizes;
  private final TypeChanges typeChanges = new TypeChanges(run.conf);
  private int responseId;
  private boolean refused;

  GenericMaster(Run run, App app, RMAppAttempt attempt) {
    super(run, app, attempt);
  }

  @Override
  void register() throws Exception {
    sizes = new Sizes(run, registerApplicationMaster(RegisterApplicationMasterRequest.newInstance("", 0, "")));
    if (app.tasks.stream().anyMatch(task -> sizes.of(task.row) == null)) {
      giveUp();
      return;
    }
    for (App.Task task : app.tasks) {
      group(task);
      if (!task.done) {
        unfinished.merge(task.stage, 1, Integer::sum);
        blocked.computeIfAbsent(task.stage, stage -> new ArrayList<>()).add(task);
      }
    }
    advance();
  }

  @Override
  void heartbeat() throws Exception {
    if (refused) {
      return;
    }
    AllocateResponse response;
    try {
      AllocateRequest request = AllocateRequest.newInstance(responseId, 0, takeAsks(), List.copyOf(surplus), null);
      request.setUpdateRequests(sizes.takeUpdates());
      response = scheduling.allocate(typeChanges.addTo(request));
    } catch (InvalidResourceRequestException e) {
      giveUp();
      return;
    }
    surplus.clear();
    responseId = response.getResponseId();
    response.getAllocatedContainers().forEach(this::granted);
    response.getCompletedContainersStatuses().forEach(this::completed);
    if (sizes.answered(response)) {
      giveUp();
    }
    typeChanges.answered(response);
    advance();
  }

  private void giveUp() {
    refused = true;
    finish(FinalApplicationStatus.FAILED);
  }

  private List<ResourceRequest> takeAsks() {
    List<ResourceRequest> asks = new ArrayList<>();
    for (Group group : groups) {
      for (String place : group.changed) {
        String label = place.equals(ResourceRequest.ANY) ? group.sample.text("label", null) : null;
        asks.add(ResourceRequest.newInstance(group.priority, place, sizes.of(group.sample), group.wanted.get(place), true, label, group.sample.executionType()));
      }
      group.changed.clear();
    }
    return asks;
  }

  private void granted(Container container) {
    App.Task task = groups.get(container.getPriority().getPriority() - 1).take(container.getNodeId().getHost());
    if (task == null) {
      surplus.add(container.getId());
      return;
    }
    running.put(container.getId(), task);
    if (Sizes.resizes(task.row)) {
      sizes.start(container, task.row);
      return;
    }
    Node.Process process = run.start(container, () -> {});
    typeChanges.started(container, task.row, process);
    process.whenLaunched(() -> process.finishAt(Clock.now + run.launchMs + task.row.number("duration_ms", 0), () -> {}));
  }

  private void completed(ContainerStatus status) {
    App.Task task = running.remove(status.getContainerId());
    if (task != null && status.getExitStatus() == ContainerExitStatus.SUCCESS) {
      task.done = true;
      unfinished.compute(task.stage, (stage, left) -> left == 1 ? null : left - 1);
    } else if (task != null) {
      ask(task);
    }
  }

  /** Asks for the stages that have become ready, and finishes when none is left. */
  private void advance() {
    blocked.values().removeIf(tasks -> {
      boolean ready = tasks.get(0).row.words("after").stream().noneMatch(unfinished::containsKey);
      if (ready) {
        tasks.forEach(this::ask);
      }
      return ready;
    });
    if (unfinished.isEmpty()) {
      finish(FinalApplicationStatus.SUCCEEDED);
    }
  }

  private void ask(App.Task task) {
    Group group = group(task);
    group.waiting.add(task);
    group.count(task, 1);
  }

  private Group group(App.Task task) {
    return byKey.computeIfAbsent(List.of(task.stage, sizes.of(task.row), task.row.text("label", ""), task.row.text("execution_type", ""),
        task.row.words("allocation_tags"), task.row.text("constraint", "")), key -> {
      Group group = new Group(task.row);
      groups.add(group);
      return group;
    });
  }
}
