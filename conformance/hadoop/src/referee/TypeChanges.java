package referee;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.yarn.api.protocolrecords.AllocateRequest;
import org.apache.hadoop.yarn.api.protocolrecords.AllocateResponse;
import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.api.records.ContainerUpdateType;
import org.apache.hadoop.yarn.api.records.ExecutionType;
import org.apache.hadoop.yarn.api.records.UpdateContainerRequest;
import org.apache.hadoop.yarn.api.records.UpdatedContainer;
import org.apache.hadoop.yarn.conf.YarnConfiguration;

/** The promotions and demotions of a generic AM, which asks for each in the heartbeat after the container's start. */
final class TypeChanges {
  private final boolean automatic;
  private final List<UpdateContainerRequest> toAsk = new ArrayList<>();
  private final Map<ContainerId, Node.Process> wanted = new HashMap<>();

  TypeChanges(Configuration conf) {
    automatic = conf.getBoolean(YarnConfiguration.RM_AUTO_UPDATE_CONTAINERS, false);
  }

  void started(Container container, Row row, Node.Process process) {
    switch (row.text("execution_type", "")) {
      case "promoted" -> want(container, process, ContainerUpdateType.PROMOTE_EXECUTION_TYPE, ExecutionType.GUARANTEED);
      case "demoted" -> want(container, process, ContainerUpdateType.DEMOTE_EXECUTION_TYPE, ExecutionType.OPPORTUNISTIC);
      default -> {}
    }
  }

  private void want(Container container, Node.Process process, ContainerUpdateType how, ExecutionType type) {
    toAsk.add(UpdateContainerRequest.newInstance(container.getVersion(), container.getId(), how, null, type));
    wanted.put(container.getId(), process);
  }

  AllocateRequest addTo(AllocateRequest request) {
    toAsk.addAll(0, request.getUpdateRequests());
    request.setUpdateRequests(List.copyOf(toAsk));
    toAsk.clear();
    return request;
  }

  /** Passes the changes on to their nodes, unless the RM does. */
  void answered(AllocateResponse response) {
    for (UpdatedContainer update : response.getUpdatedContainers()) {
      Node.Process process = wanted.remove(update.getContainer().getId());
      if (process != null && !automatic) {
        process.changeType(update.getContainer());
      }
    }
  }
}
